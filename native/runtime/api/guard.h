// The wrapper around every exported function.
#pragma once

#include <new>
#include <stdexcept>
#include <type_traits>

#include "core/fork.h"
#include "core/status.h"

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default")))

namespace anywarp {

cudaError_t codeOfCurrentException() noexcept;

[[noreturn]] inline void failAbsent(const char* name) {
  fail(cudaErrorNotSupported, std::string(name) + " is not supported");
}

// A failure becomes the thread's last error; a code that `body` returns is only passed on.
template <class Body>
cudaError_t guarded(Body body) noexcept {
  try {
    if (isForkedCopy) refuseForkedCopy();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return cudaSuccess;
    } else {
      return body();
    }
  } catch (...) {
    return lastError() = codeOfCurrentException();
  }
}

}  // namespace anywarp
