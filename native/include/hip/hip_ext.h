// AMD's launch, which records an event on either side of the kernel.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __cplusplus
template <class... Parameters, class... Arguments>
static inline void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                         unsigned sharedBytes, hipStream_t stream, hipEvent_t start,
                                         hipEvent_t stop, unsigned, Arguments... arguments) {
  cudaLaunchConfig_t configuration = {grid, block, sharedBytes, stream, nullptr, 0};
  if (start) hipEventRecord(start, stream);
  hipLaunchKernelEx(&configuration, kernel, arguments...);
  if (stop) hipEventRecord(stop, stream);
}
#endif
