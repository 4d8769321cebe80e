// A mapping that grows on demand and does not keep its contents.
#pragma once

#include <new>

#include "platform/system.h"

namespace anywarp::cpu {

class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  ~Pages() { clear(); }

  char* atLeast(size_t bytes) {
    if (bytes <= bytes_) return start_;
    clear();
    start_ = static_cast<char*>(platform::mapPages(bytes, false));
    if (!start_) throw std::bad_alloc();
    bytes_ = bytes;
    return start_;
  }

  void clear() {
    if (start_) platform::unmapPages(start_, bytes_);
    start_ = nullptr;
    bytes_ = 0;
  }

 private:
  char* start_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace anywarp::cpu
