// Handles, and the way into a routine.
#include "solver/call.h"

#include <utility>

#include "base/vendor.h"

namespace anywarp::solver {
namespace {

struct Parameters {};

struct Handle {
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t mode = CUSOLVER_DETERMINISTIC_RESULTS;
  std::mutex mutex;
  Vendor vendor = {};
  void* driverStream = nullptr;
};

const VendorLibrary& vendorLibrary() {
  static const VendorLibrary library = {"libcusolver.so.12", "libcusolver.so.11"};
  return library;
}

template <class... Arguments>
cusolverStatus_t callVendor(const char* name, Arguments... arguments) {
  return vendorLibrary().call<cusolverStatus_t>(name, arguments...);
}

// False, having done nothing, if NVIDIA's library cannot have the call.
bool forwarded(Handle& handle, const char* name, Callback<cusolverStatus_t, Vendor> call,
               cusolverStatus_t& status) {
  void* function = placeOf(handle.stream).isNvidia ? vendorLibrary().find(name) : nullptr;
  if (!function) return false;
  // Even a question about workspace, whose answer must be that library's.
  if (isCapturing(handle.stream))
    refuse(std::string("capturing ") + name + " in a graph on this device");
  std::lock_guard lock(handle.mutex);
  Vendor& vendor = handle.vendor;
  forward(handle.stream, name, [&](void* stream) {
    if (!vendor.handle && callVendor("cusolverDnCreate", &vendor.handle))
      return void(vendor.handle = nullptr);
    if (!vendor.params) callVendor("cusolverDnCreateParams", &vendor.params);
    if (std::exchange(handle.driverStream, stream) != stream)
      callVendor("cusolverDnSetStream", vendor.handle, stream);
    vendor.function = function;
    status = call(vendor);
  });
  return vendor.handle;
}

template <class Body>
cusolverStatus_t guarded(Body body) noexcept {
  try {
    body();
    return CUSOLVER_STATUS_SUCCESS;
  } catch (const BadArgument&) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  } catch (const BadHandle&) {
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  } catch (...) {
    cudaError_t code = codeOfCurrentException();
    if (code == cudaErrorMemoryAllocation) return CUSOLVER_STATUS_ALLOC_FAILED;
    bool isRefusal = code == cudaErrorNotSupported || code == cudaErrorStreamCaptureUnsupported;
    return isRefusal ? CUSOLVER_STATUS_NOT_SUPPORTED : CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

template <class State, class Pointer>
cusolverStatus_t create(Pointer* made) {
  return guarded([&] {
    require(made);
    *made = static_cast<Pointer>(Handles<State>::add());
  });
}

template <class State>
cusolverStatus_t find(const void* handle, bool removes = false) {
  return guarded([&] { Handles<State>::find(handle, removes); });
}

}  // namespace

cusolverStatus_t enter(cusolverDnHandle_t handle, const Entry& entry, int* info,
                       Callback<void, Call> ours,
                       Callback<cusolverStatus_t, Vendor> theirs) noexcept {
  cusolverStatus_t status = CUSOLVER_STATUS_SUCCESS;
  cusolverStatus_t failure = guarded([&] {
    std::shared_ptr<Handle> state = Handles<Handle>::find(handle);
    if (entry.forwards && forwarded(*state, entry.name, theirs, status)) return;
    Call call = {entry, state->stream, entry.type};
    try {
      ours(call);
    } catch (const BadArgument& bad) {
      // A position is small, so its negation is its low byte and three bytes of ones.
      if (int position = entry.positionOf(bad.parameter); info && position) {
        cudaMemsetAsync(info, 0xff, sizeof *info, call.stream);
        cudaMemsetAsync(info, -position & 0xff, 1, call.stream);
      }
      throw;
    }
  });
  return failure ? failure : status;
}

}  // namespace anywarp::solver

using namespace anywarp::solver;

ANYWARP_EXPORT cusolverStatus_t cusolverGetVersion(int* version) {
  return guarded([&] { given(version) = CUSOLVER_VERSION; });
}

ANYWARP_EXPORT cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int* value) {
  return guarded([&] {
    const int parts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
    require(unsigned(type) <= PATCH_LEVEL);
    given(value) = parts[type];
  });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return cudaFree(nullptr) ? CUSOLVER_STATUS_NOT_INITIALIZED : create<Handle>(handle);
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return guarded([&] {
    Vendor vendor = Handles<Handle>::find(handle, true)->vendor;
    if (vendor.params) callVendor("cusolverDnDestroyParams", vendor.params);
    if (vendor.handle) callVendor("cusolverDnDestroy", vendor.handle);
    cudaDeviceSynchronize();
  });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle,
                                                    cudaStream_t stream) {
  return guarded([&] { Handles<Handle>::find(handle)->stream = stream; });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle,
                                                    cudaStream_t* stream) {
  return guarded([&] { given(stream) = Handles<Handle>::find(handle)->stream; });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                               cusolverDeterministicMode_t mode) {
  return guarded([&] { Handles<Handle>::find(handle)->mode = mode; });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                               cusolverDeterministicMode_t* mode) {
  return guarded([&] { given(mode) = Handles<Handle>::find(handle)->mode; });
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  return create<Parameters>(params);
}

ANYWARP_EXPORT cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  return find<Parameters>(params, true);
}

// There is one algorithm for each function.
ANYWARP_EXPORT cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params,
                                                        cusolverDnFunction_t, cusolverAlgMode_t) {
  return find<Parameters>(params);
}

// LAPACK's direct methods stand in for Jacobi's: they make no sweeps, reach full accuracy and sort.
#define JACOBI(name, Name)                                                                         \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t* params) {             \
    return create<Jacobi>(params);                                                                 \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t params) {             \
    return find<Jacobi>(params, true);                                                             \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t params, double) {   \
    return find<Jacobi>(params);                                                                   \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t params, int) {      \
    return find<Jacobi>(params);                                                                   \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t params, int) {        \
    return find<Jacobi>(params);                                                                   \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t,                 \
                                                               name##Info_t params, int* sweeps) { \
    return guarded([&] { Handles<Jacobi>::find(params), given(sweeps) = 0; });                     \
  }                                                                                                \
  ANYWARP_EXPORT cusolverStatus_t cusolverDnX##name##GetResidual(                                  \
      cusolverDnHandle_t handle, name##Info_t params, double* residual) {                          \
    return guarded([&] {                                                                           \
      check(cudaStreamSynchronize(Handles<Handle>::find(handle)->stream));                         \
      given(residual) = Handles<Jacobi>::find(params)->residual;                                   \
    });                                                                                            \
  }
JACOBI(syevj, Syevj)
JACOBI(gesvdj, Gesvdj)
