#include "blas/call.h"

#include <utility>

#include "base/vendor.h"

namespace anywarp::blas {
namespace {

const VendorLibrary& vendorLibrary() {
  static const VendorLibrary library = {"libcublas.so.13", "libcublas.so.12"};
  return library;
}

template <class... Arguments>
cublasStatus_t callVendor(const char* name, Arguments... arguments) {
  return vendorLibrary().call<cublasStatus_t>(name, arguments...);
}

}  // namespace

bool Handle::forward(const Settings& wanted, const char* name,
                     Callback<cublasStatus_t, Vendor> call, cublasStatus_t& status) {
  void* function = canForward(wanted.stream) ? vendorLibrary().find(name) : nullptr;
  if (!function) return false;
  std::lock_guard lock(mutex_);
  library::forward(wanted.stream, name, [&](void* stream) {
    // A library that is too new for the driver cannot start.
    if (!vendor_ && callVendor("cublasCreate_v2", &vendor_)) return void(vendor_ = nullptr);
    if (std::exchange(driverStream_, stream) != stream)
      callVendor("cublasSetStream_v2", vendor_, stream);
    callVendor("cublasSetPointerMode_v2", vendor_, wanted.pointerMode);
    callVendor("cublasSetAtomicsMode", vendor_, wanted.atomicsMode);
    callVendor("cublasSetMathMode", vendor_, wanted.mathMode);
    Vendor vendor = {function, vendor_};
    status = call(vendor);
  });
  return vendor_;
}

void Handle::release() {
  if (vendor_) callVendor("cublasDestroy_v2", vendor_);
}

Scalar scalarAt(const void* pointer, cudaDataType type, cublasPointerMode_t mode) {
  require(pointer);
  if (mode == CUBLAS_POINTER_MODE_DEVICE) return {0, 0, pointer, type};
  auto part = [&](int index) -> double {
    switch (realOf(type)) {
      case CUDA_R_16F:
        return narrow::HalfFormat::widen(*static_cast<const uint16_t*>(pointer));
      case CUDA_R_16BF:
        return narrow::BfloatFormat::widen(*static_cast<const uint16_t*>(pointer));
      case CUDA_R_32I:
        return *static_cast<const int*>(pointer);
      case CUDA_R_32F:
        return static_cast<const float*>(pointer)[index];
      case CUDA_R_64F:
        return static_cast<const double*>(pointer)[index];
      default:
        throw Unsupported();
    }
  };
  return {part(0), isComplex(type) ? part(1) : 0, nullptr, type};
}

cublasStatus_t statusOfCurrentException() noexcept {
  try {
    throw;
  } catch (const BadArgument&) {
    return CUBLAS_STATUS_INVALID_VALUE;
  } catch (const BadHandle&) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  } catch (const Unsupported&) {
    return CUBLAS_STATUS_NOT_SUPPORTED;
  } catch (...) {
    cudaError_t code = codeOfCurrentException();
    if (code == cudaErrorMemoryAllocation) return CUBLAS_STATUS_ALLOC_FAILED;
    bool isRefusal = code == cudaErrorNotSupported || code == cudaErrorStreamCaptureUnsupported;
    return isRefusal ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

cublasStatus_t enter(cublasHandle_t handle, const Entry& entry, int* info,
                     Callback<void, Call> ours, Callback<cublasStatus_t, Vendor> theirs) noexcept {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  try {
    std::shared_ptr<Handle> state = Handles<Handle>::find(handle);
    if (entry.forwards && state->forward(state->settings, entry.name, theirs, status))
      return status;
    if (info) *info = 0;
    Call call = {state->settings, entry, entry.type};
    ours(call);
    return status;
  } catch (const BadArgument& bad) {
    if (info) *info = -entry.positionOf(bad.parameter);
    return CUBLAS_STATUS_INVALID_VALUE;
  } catch (...) {
    return statusOfCurrentException();
  }
}

}  // namespace anywarp::blas
