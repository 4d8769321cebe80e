// A handle, and one call of an exported function with it.
#pragma once

#include <cublas_api.h>

#include "base/entry.h"
#include "blas/operands.h"

namespace anywarp::blas {

// NVIDIA's function, and the handle to give it.
struct Vendor {
  void* function;
  cublasHandle_t handle;
};

struct Settings {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  int multiprocessors = 0;
};

class Handle {
 public:
  // Gives a call to NVIDIA's library. False, having done nothing, if that cannot have it.
  bool forward(const Settings& wanted, const char* name, Callback<cublasStatus_t, Vendor> call,
               cublasStatus_t& status);
  void release();

  Settings settings;

 private:
  std::mutex mutex_;
  cublasHandle_t vendor_ = nullptr;
  void* driverStream_ = nullptr;
};

// From host or device memory, as `mode` says.
Scalar scalarAt(const void* pointer, cudaDataType type, cublasPointerMode_t mode);

struct Call : Settings {
  bool isDeviceMode() const { return pointerMode == CUBLAS_POINTER_MODE_DEVICE; }
  Scalar scalar(const void* pointer, cudaDataType type) const {
    return scalarAt(pointer, type, pointerMode);
  }

  const Entry& entry;
  cudaDataType type;
};

// Thrown for what the vendor documents as not supported, and so needs no message.
struct Unsupported {};

inline void supported(bool condition) {
  if (!condition) throw Unsupported();
}

cublasStatus_t statusOfCurrentException() noexcept;

template <class Body>
cublasStatus_t guarded(Body body) noexcept {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (...) {
    return statusOfCurrentException();
  }
}

// `info` is in host memory, and gets zero or minus the position of a bad argument.
cublasStatus_t enter(cublasHandle_t handle, const Entry& entry, int* info,
                     Callback<void, Call> ours, Callback<cublasStatus_t, Vendor> theirs) noexcept;

}  // namespace anywarp::blas
