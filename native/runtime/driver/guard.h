// The wrappers around the exported functions of the driver API and of NVRTC.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include "api/guard.h"

namespace anywarp {

// What a function needs before it can be called.
enum class Needs { Nothing, Initialization, CurrentContext };

void requireDriverState(Needs needs);
CUresult asDriverResult(cudaError_t code);

// The driver API has no last error, and leaves the runtime's alone.
template <class Body>
CUresult driverGuarded(Needs needs, Body body) noexcept {
  cudaError_t last = lastError();
  cudaError_t code = guarded([&] { return requireDriverState(needs), body(); });
  lastError() = last;
  return asDriverResult(code);
}

template <class Body>
nvrtcResult rtcGuarded(Body body) noexcept {
  try {
    body();
    return NVRTC_SUCCESS;
  } catch (nvrtcResult result) {
    return result;
  } catch (const Error& error) {
    return error.code == cudaErrorInvalidValue ? NVRTC_ERROR_INVALID_INPUT
                                               : NVRTC_ERROR_INTERNAL_ERROR;
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    reportError(error.what());
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

}  // namespace anywarp
