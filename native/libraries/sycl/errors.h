// The runtime's error codes as SYCL's exceptions. Every file of this library includes it first.
#pragma once

// No kernel is instantiated here, so the host's compiler may skip their marks.
#define ANYWARP_SINGLE_PASS 1
#pragma GCC diagnostic ignored "-Wattributes"

#include <sycl/usm.hpp>

#include <cuda_runtime_api.h>

namespace sycl::detail {

// `doing` follows "cannot" in the message.
exception errorFor(cudaError_t code, const char* doing);

inline void check(cudaError_t code, const char* doing) {
  if (code) throw errorFor(code, doing);
}

// A device's fault never goes away, so destructors keep quiet about one that the program has seen.
bool isNews(cudaError_t code);

// What SYCL does with errors that have no handler.
[[noreturn]] void reportAndTerminate(const exception_list& errors) noexcept;

// Makes a device the thread's current one for a while.
class UsingDevice {
 public:
  explicit UsingDevice(const device& on) : wanted_(on.ordinal()) {
    cudaGetDevice(&before_);
    if (before_ != wanted_) cudaSetDevice(wanted_);
  }
  UsingDevice(const UsingDevice&) = delete;
  ~UsingDevice() {
    if (before_ != wanted_) cudaSetDevice(before_);
  }

 private:
  int wanted_, before_ = 0;
};

}  // namespace sycl::detail
