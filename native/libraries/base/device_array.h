// A table that a library keeps on the device between calls.
#pragma once

#include <vector>

#include "base/library.h"

namespace anywarp::library {

class DeviceArray {
 public:
  DeviceArray() = default;
  // Returns once the copy is there. It takes no part in a capture that may be under way.
  DeviceArray(const void* host, size_t bytes);
  template <class T>
  explicit DeviceArray(const std::vector<T>& host)
      : DeviceArray(host.data(), host.size() * sizeof(T)) {}
  DeviceArray(DeviceArray&& other) noexcept { std::swap(start_, other.start_); }
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    std::swap(start_, other.start_);
    return *this;
  }
  // Waits for the device.
  ~DeviceArray();

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  void* start_ = nullptr;
};

}  // namespace anywarp::library
