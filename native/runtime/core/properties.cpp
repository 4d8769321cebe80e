#include <algorithm>
#include <cstring>

#include "core/device.h"

namespace anywarp {
namespace {

template <size_t N>
void assign(int (&field)[N], const int (&values)[N]) {
  std::copy_n(values, N, field);
}

void setTextureLimits(cudaDeviceProp& p) {
  p.textureAlignment = p.surfaceAlignment = kAllocationAlignment;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DLinear = 1 << 28;
  p.maxTexture1DMipmap = p.maxTextureCubemap = p.maxSurface1D = p.maxSurfaceCubemap = 32768;
  for (auto* field : {&p.maxTexture2D, &p.maxSurface2D}) assign(*field, {131072, 65536});
  for (auto* field : {&p.maxTexture2DMipmap, &p.maxTexture2DGather}) assign(*field, {32768, 32768});
  for (auto* field : {&p.maxTexture3D, &p.maxSurface3D}) assign(*field, {16384, 16384, 16384});
  for (auto* field : {&p.maxTexture1DLayered, &p.maxSurface1DLayered})
    assign(*field, {32768, 2048});
  for (auto* field : {&p.maxTexture2DLayered, &p.maxSurface2DLayered})
    assign(*field, {32768, 32768, 2048});
  for (auto* field : {&p.maxTextureCubemapLayered, &p.maxSurfaceCubemapLayered})
    assign(*field, {32768, 2046});
  assign(p.maxTexture2DLinear, {131072, 65000, 2097120});
  assign(p.maxTexture3DAlt, {8192, 8192, 32768});
}

}  // namespace

cudaDeviceProp commonProperties() {
  cudaDeviceProp p = {};
  p.major = 8;
  strcpy(p.gcnArchName, "sm_80");
  p.warpSize = 32;
  p.maxThreadsPerBlock = 1024;
  assign(p.maxThreadsDim, {1024, 1024, 64});
  assign(p.maxGridSize, {INT_MAX, 65535, 65535});
  p.maxThreadsPerMultiProcessor = 2048;
  p.maxBlocksPerMultiProcessor = 32;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerBlockOptin = 163 << 10;
  p.reservedSharedMemPerBlock = 1 << 10;
  p.sharedMemPerMultiprocessor = p.maxSharedMemoryPerMultiProcessor = 164 << 10;
  p.totalConstMem = 64 << 10;
  p.memPitch = INT_MAX;
  p.singleToDoublePrecisionPerfRatio = 2;
  p.asyncEngineCount = 2;
  p.deviceOverlap = p.concurrentKernels = p.streamPrioritiesSupported = 1;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.computePreemptionSupported = 1;
  p.unifiedAddressing = p.canMapHostMemory = p.hostRegisterSupported = 1;
  p.canUseHostPointerForRegisteredMem = p.managedMemory = p.concurrentManagedAccess = 1;
  p.memoryPoolsSupported = 1;
  setTextureLimits(p);
  return p;
}

}  // namespace anywarp
