// Holds what kernels print until the host next waits, as a GPU does.
#pragma once

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

namespace anywarp {

class HeldOutput {
 public:
  void add(const std::string& text) {
    if (text.empty()) return;
    std::unique_lock lock(mutex_);
    bool isFull = (text_ += text).size() > kMostBytes;
    hasText_ = true;
    lock.unlock();
    if (isFull) flush();
  }

  void flush() {
    if (!hasText_) return;
    std::lock_guard lock(mutex_);
    fwrite(text_.data(), 1, text_.size(), stdout);
    fflush(stdout);
    text_.clear();
    hasText_ = false;
  }

 private:
  static constexpr size_t kMostBytes = 8 << 20;

  std::mutex mutex_;
  std::string text_;
  std::atomic<bool> hasText_{false};
};

}  // namespace anywarp
