// Device properties, attributes, limits and flags.
#pragma once

#include <anywarp/driver/uuid.h>
#include <stddef.h>

#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x01
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef struct CUuuid_st cudaUUID_t;

typedef enum cudaComputeMode {
  cudaComputeModeDefault = 0,
  cudaComputeModeExclusive = 1,
  cudaComputeModeProhibited = 2,
  cudaComputeModeExclusiveProcess = 3
} cudaComputeMode;

typedef enum cudaRoundMode {
  cudaRoundNearest = 0,
  cudaRoundZero = 1,
  cudaRoundPosInf = 2,
  cudaRoundMinInf = 3
} cudaRoundMode;

typedef enum cudaLimit {
  cudaLimitStackSize = 0,
  cudaLimitPrintfFifoSize = 1,
  cudaLimitMallocHeapSize = 2,
  cudaLimitDevRuntimeSyncDepth = 3,
  cudaLimitDevRuntimePendingLaunchCount = 4,
  cudaLimitMaxL2FetchGranularity = 5,
  cudaLimitPersistingL2CacheSize = 6
} cudaLimit;

#define cudaPeerAccessDefault 0x00

typedef enum cudaDeviceP2PAttr {
  cudaDevP2PAttrPerformanceRank = 1,
  cudaDevP2PAttrAccessSupported = 2,
  cudaDevP2PAttrNativeAtomicSupported = 3,
  cudaDevP2PAttrCudaArrayAccessSupported = 4
} cudaDeviceP2PAttr;

typedef enum cudaDeviceNumaConfig {
  cudaDeviceNumaConfigNone = 0,
  cudaDeviceNumaConfigNumaNode = 1
} cudaDeviceNumaConfig;

typedef enum cudaFlushGPUDirectRDMAWritesOptions {
  cudaFlushGPUDirectRDMAWritesOptionHost = 1,
  cudaFlushGPUDirectRDMAWritesOptionMemOps = 2
} cudaFlushGPUDirectRDMAWritesOptions;

typedef enum cudaGPUDirectRDMAWritesOrdering {
  cudaGPUDirectRDMAWritesOrderingNone = 0,
  cudaGPUDirectRDMAWritesOrderingOwner = 100,
  cudaGPUDirectRDMAWritesOrderingAllDevices = 200
} cudaGPUDirectRDMAWritesOrdering;

// Each row: the attribute, its value, and the field of cudaDeviceProp that holds the same fact.
#define ANYWARP_DEVICE_ATTRIBUTES(X)                                                      \
  X(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock)                                 \
  X(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0])                                         \
  X(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1])                                         \
  X(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2])                                         \
  X(cudaDevAttrMaxGridDimX, 5, maxGridSize[0])                                            \
  X(cudaDevAttrMaxGridDimY, 6, maxGridSize[1])                                            \
  X(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2])                                            \
  X(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                             \
  X(cudaDevAttrTotalConstantMemory, 9, totalConstMem)                                     \
  X(cudaDevAttrWarpSize, 10, warpSize)                                                    \
  X(cudaDevAttrMaxPitch, 11, memPitch)                                                    \
  X(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock)                                    \
  X(cudaDevAttrClockRate, 13, clockRate)                                                  \
  X(cudaDevAttrTextureAlignment, 14, textureAlignment)                                    \
  X(cudaDevAttrGpuOverlap, 15, deviceOverlap)                                             \
  X(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount)                              \
  X(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled)                           \
  X(cudaDevAttrIntegrated, 18, integrated)                                                \
  X(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory)                                    \
  X(cudaDevAttrComputeMode, 20, computeMode)                                              \
  X(cudaDevAttrMaxTexture1DWidth, 21, maxTexture1D)                                       \
  X(cudaDevAttrMaxTexture2DWidth, 22, maxTexture2D[0])                                    \
  X(cudaDevAttrMaxTexture2DHeight, 23, maxTexture2D[1])                                   \
  X(cudaDevAttrMaxTexture3DWidth, 24, maxTexture3D[0])                                    \
  X(cudaDevAttrMaxTexture3DHeight, 25, maxTexture3D[1])                                   \
  X(cudaDevAttrMaxTexture3DDepth, 26, maxTexture3D[2])                                    \
  X(cudaDevAttrMaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0])                      \
  X(cudaDevAttrMaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1])                     \
  X(cudaDevAttrMaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2])                     \
  X(cudaDevAttrSurfaceAlignment, 30, surfaceAlignment)                                    \
  X(cudaDevAttrConcurrentKernels, 31, concurrentKernels)                                  \
  X(cudaDevAttrEccEnabled, 32, ECCEnabled)                                                \
  X(cudaDevAttrPciBusId, 33, pciBusID)                                                    \
  X(cudaDevAttrPciDeviceId, 34, pciDeviceID)                                              \
  X(cudaDevAttrTccDriver, 35, tccDriver)                                                  \
  X(cudaDevAttrMemoryClockRate, 36, memoryClockRate)                                      \
  X(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth)                                  \
  X(cudaDevAttrL2CacheSize, 38, l2CacheSize)                                              \
  X(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)              \
  X(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount)                                    \
  X(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing)                                  \
  X(cudaDevAttrMaxTexture1DLayeredWidth, 42, maxTexture1DLayered[0])                      \
  X(cudaDevAttrMaxTexture1DLayeredLayers, 43, maxTexture1DLayered[1])                     \
  X(cudaDevAttrMaxTexture3DWidthAlt, 47, maxTexture3DAlt[0])                              \
  X(cudaDevAttrMaxTexture3DHeightAlt, 48, maxTexture3DAlt[1])                             \
  X(cudaDevAttrMaxTexture3DDepthAlt, 49, maxTexture3DAlt[2])                              \
  X(cudaDevAttrPciDomainId, 50, pciDomainID)                                              \
  X(cudaDevAttrTexturePitchAlignment, 51, texturePitchAlignment)                          \
  X(cudaDevAttrMaxTextureCubemapWidth, 52, maxTextureCubemap)                             \
  X(cudaDevAttrMaxTextureCubemapLayeredWidth, 53, maxTextureCubemapLayered[0])            \
  X(cudaDevAttrMaxTextureCubemapLayeredLayers, 54, maxTextureCubemapLayered[1])           \
  X(cudaDevAttrMaxSurface1DWidth, 55, maxSurface1D)                                       \
  X(cudaDevAttrMaxSurface2DWidth, 56, maxSurface2D[0])                                    \
  X(cudaDevAttrMaxSurface2DHeight, 57, maxSurface2D[1])                                   \
  X(cudaDevAttrMaxSurface3DWidth, 58, maxSurface3D[0])                                    \
  X(cudaDevAttrMaxSurface3DHeight, 59, maxSurface3D[1])                                   \
  X(cudaDevAttrMaxSurface3DDepth, 60, maxSurface3D[2])                                    \
  X(cudaDevAttrMaxSurface1DLayeredWidth, 61, maxSurface1DLayered[0])                      \
  X(cudaDevAttrMaxSurface1DLayeredLayers, 62, maxSurface1DLayered[1])                     \
  X(cudaDevAttrMaxSurface2DLayeredWidth, 63, maxSurface2DLayered[0])                      \
  X(cudaDevAttrMaxSurface2DLayeredHeight, 64, maxSurface2DLayered[1])                     \
  X(cudaDevAttrMaxSurface2DLayeredLayers, 65, maxSurface2DLayered[2])                     \
  X(cudaDevAttrMaxSurfaceCubemapWidth, 66, maxSurfaceCubemap)                             \
  X(cudaDevAttrMaxSurfaceCubemapLayeredWidth, 67, maxSurfaceCubemapLayered[0])            \
  X(cudaDevAttrMaxSurfaceCubemapLayeredLayers, 68, maxSurfaceCubemapLayered[1])           \
  X(cudaDevAttrMaxTexture1DLinearWidth, 69, maxTexture1DLinear)                           \
  X(cudaDevAttrMaxTexture2DLinearWidth, 70, maxTexture2DLinear[0])                        \
  X(cudaDevAttrMaxTexture2DLinearHeight, 71, maxTexture2DLinear[1])                       \
  X(cudaDevAttrMaxTexture2DLinearPitch, 72, maxTexture2DLinear[2])                        \
  X(cudaDevAttrMaxTexture2DMipmappedWidth, 73, maxTexture2DMipmap[0])                     \
  X(cudaDevAttrMaxTexture2DMipmappedHeight, 74, maxTexture2DMipmap[1])                    \
  X(cudaDevAttrComputeCapabilityMajor, 75, major)                                         \
  X(cudaDevAttrComputeCapabilityMinor, 76, minor)                                         \
  X(cudaDevAttrMaxTexture1DMipmappedWidth, 77, maxTexture1DMipmap)                        \
  X(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported)                  \
  X(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported)                        \
  X(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported)                          \
  X(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)          \
  X(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                  \
  X(cudaDevAttrManagedMemory, 83, managedMemory)                                          \
  X(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard)                                      \
  X(cudaDevAttrMultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                            \
  X(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported)                  \
  X(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)    \
  X(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess)                            \
  X(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess)                      \
  X(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported)                \
  X(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)  \
  X(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch)                                  \
  X(cudaDevAttrCooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)            \
  X(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                  \
  X(cudaDevAttrCanFlushRemoteWrites, 98, canFlushRemoteWrites)                            \
  X(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported)                          \
  X(cudaDevAttrPageableMemoryAccessUsesHostPageTables, 100,                               \
    pageableMemoryAccessUsesHostPageTables)                                               \
  X(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)       \
  X(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)               \
  X(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                   \
  X(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                 \
  X(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)              \
  X(cudaDevAttrSparseCudaArraySupported, 112, sparseCudaArraySupported)                   \
  X(cudaDevAttrHostRegisterReadOnlySupported, 113, hostRegisterReadOnlySupported)         \
  X(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported)                           \
  X(cudaDevAttrGPUDirectRDMASupported, 116, gpuDirectRDMASupported)                       \
  X(cudaDevAttrGPUDirectRDMAFlushWritesOptions, 117, gpuDirectRDMAFlushWritesOptions)     \
  X(cudaDevAttrGPUDirectRDMAWritesOrdering, 118, gpuDirectRDMAWritesOrdering)             \
  X(cudaDevAttrMemoryPoolSupportedHandleTypes, 119, memoryPoolSupportedHandleTypes)       \
  X(cudaDevAttrClusterLaunch, 120, clusterLaunch)                                         \
  X(cudaDevAttrDeferredMappingCudaArraySupported, 121, deferredMappingCudaArraySupported) \
  X(cudaDevAttrIpcEventSupport, 125, ipcEventSupported)                                   \
  X(cudaDevAttrNumaConfig, 130, deviceNumaConfig)                                         \
  X(cudaDevAttrNumaId, 131, deviceNumaId)                                                 \
  X(cudaDevAttrHostNumaMemoryPoolsSupported, 142, hostNumaMemoryPoolsSupported)           \
  X(cudaDevAttrHostMemoryPoolsSupported, 144, hostMemoryPoolsSupported)

#define ANYWARP_ENUMERATOR(name, value, field) name = value,
typedef enum cudaDeviceAttr {
  ANYWARP_DEVICE_ATTRIBUTES(ANYWARP_ENUMERATOR)
  // These depend on what anywarp does for a device, and have no field.
  cudaDevAttrVirtualMemoryManagementSupported = 102,
  cudaDevAttrHandleTypePosixFileDescriptorSupported = 103,
  cudaDevAttrHandleTypeWin32HandleSupported = 104,
  cudaDevAttrGenericCompressionSupported = 107,
  cudaDevAttrHandleTypeFabricSupported = 128,
  cudaDevAttrMulticastSupported = 132
} cudaDeviceAttr;
#undef ANYWARP_ENUMERATOR

// Holds CUDA's fields, those that CUDA 13 retired, and HIP's. Executables depend on this layout:
// a new field takes its room from `reserved`.
typedef struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  size_t totalGlobalMem, totalConstMem, memPitch;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
  size_t sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor;
  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int major, minor, multiProcessorCount, warpSize;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int regsPerBlock, regsPerMultiprocessor;
  int clockRate, clockInstructionRate, memoryClockRate, memoryBusWidth;
  int l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
  int globalL1CacheSupported, localL1CacheSupported, singleToDoublePrecisionPerfRatio;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear;
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap;
  int maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurfaceCubemap;
  int maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemapLayered[2];
  int deviceOverlap, asyncEngineCount, concurrentKernels, streamPrioritiesSupported;
  int kernelExecTimeoutEnabled, computeMode, computePreemptionSupported;
  int cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch;
  int integrated, unifiedAddressing, canMapHostMemory, hostRegisterSupported;
  int canUseHostPointerForRegisteredMem, hostNativeAtomicSupported;
  int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
  int memoryPoolsSupported, ipcEventSupported;
  unsigned memoryPoolSupportedHandleTypes, luidDeviceNodeMask;
  int ECCEnabled, tccDriver, isMultiGpuBoard, multiGpuBoardGroupID;
  int pciBusID, pciDeviceID, pciDomainID;
  int gcnArch, isLargeBar, asicRevision;
  char gcnArchName[256];
  int hostRegisterReadOnlySupported, sparseCudaArraySupported, deferredMappingCudaArraySupported;
  int gpuDirectRDMASupported, gpuDirectRDMAFlushWritesOptions, gpuDirectRDMAWritesOrdering;
  int canFlushRemoteWrites, hostMemoryPoolsSupported, hostNumaMemoryPoolsSupported;
  int deviceNumaConfig, deviceNumaId;
  int reserved[117];
} cudaDeviceProp;
