// What the runtime offers the numerical libraries, beyond CUDA's own API.
#pragma once

#include <driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif

// The kind of the device that runs a stream's work, as ANYWARP_DEVICE spells it, and whether the
// host may read and write that device's memory in place.
cudaError_t anywarpDescribeStream(cudaStream_t stream, const char** kind, int* isHostMemory);

// What cudaDeviceProp does not say.
typedef struct {
  const char* kind;
  int hasDoubles, hasWideAtomics;
} anywarpDeviceTraits;
cudaError_t anywarpDescribeDevice(int device, anywarpDeviceTraits* traits);

// As cudaLaunchHostFunc, but `anywarp profile` shows `name`, an error from `run` becomes the
// device's fault, and `release` is called once no stream or graph holds `data`, even on failure.
cudaError_t anywarpEnqueueHostWork(cudaStream_t stream, const char* name,
                                   cudaError_t (*run)(void* data), void* data,
                                   void (*release)(void* data));

// On a GPU, calls `submit` at once, with the device's context current and the driver's own stream.
// The stream must not be capturing.
cudaError_t anywarpCallWithDriverStream(cudaStream_t stream, const char* name,
                                        void (*submit)(void* data, void* driverStream), void* data);

// Where a file of a Python package is, given its path below site-packages; empty if nowhere. A
// packaged folder holds such files beside the runtime. Valid until the thread's next call.
const char* anywarpFindPackageFile(const char* path);

#ifdef __cplusplus
}
#endif
