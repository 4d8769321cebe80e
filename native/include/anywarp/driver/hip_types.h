// The types that HIP has after the pattern of CUDA's driver API.
#pragma once

#include <anywarp/driver/shared.h>
#include <driver_types.h>
#include <stdint.h>

typedef int hipDevice_t;
typedef void* hipDeviceptr_t;
typedef struct CUctx_st* hipCtx_t;
typedef struct CUmod_st* hipModule_t;
typedef struct CUmemHandle_st* hipMemGenericAllocationHandle_t;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)
#define HIP_LAUNCH_PARAM_END ((void*)3)
#define hipExtAnyOrderLaunch 0x01
#define hipStreamWaitValueGte 0
#define hipStreamWaitValueEq 1
#define hipStreamWaitValueAnd 2
#define hipStreamWaitValueNor 3

typedef enum { ANYWARP_ARRAY_FORMATS(HIP_AD_FORMAT) } hipArray_Format;
typedef enum { ANYWARP_FUNCTION_ATTRIBUTES(HIP_FUNC_ATTRIBUTE) } hipFunction_attribute;
typedef enum { ANYWARP_POINTER_ATTRIBUTES(HIP_POINTER_ATTRIBUTE) } hipPointer_attribute;

typedef enum hipJitOption {
  hipJitOptionMaxRegisters,
  hipJitOptionThreadsPerBlock,
  hipJitOptionWallTime,
  hipJitOptionInfoLogBuffer,
  hipJitOptionInfoLogBufferSizeBytes,
  hipJitOptionErrorLogBuffer,
  hipJitOptionErrorLogBufferSizeBytes,
  hipJitOptionOptimizationLevel
} hipJitOption;

typedef enum hipMemAllocationGranularity_flags {
  hipMemAllocationGranularityMinimum,
  hipMemAllocationGranularityRecommended
} hipMemAllocationGranularity_flags;

// clang-format off
typedef struct { ANYWARP_COPY_2D(cudaMemoryType, hipDeviceptr_t, cudaArray_t) } hip_Memcpy2D;
typedef struct { ANYWARP_COPY_3D(cudaMemoryType, hipDeviceptr_t, cudaArray_t) } HIP_MEMCPY3D;
typedef struct { ANYWARP_ARRAY_2D(hipArray_Format) } HIP_ARRAY_DESCRIPTOR;
typedef struct { ANYWARP_ARRAY_3D(hipArray_Format) } HIP_ARRAY3D_DESCRIPTOR;
// clang-format on

typedef struct hipMemAllocationProp {
  cudaMemAllocationType type;
  __extension__ union {
    cudaMemAllocationHandleType requestedHandleType, requestedHandleTypes;
  };
  cudaMemLocation location;
  void* win32HandleMetaData;
  ANYWARP_ALLOCATION_FLAGS
} hipMemAllocationProp;

// Only functions that are not supported take these.
typedef struct textureReference textureReference;
typedef struct hipLaunchParams {
  void* func;
  dim3 gridDim, blockDim;
  void** args;
  size_t sharedMem;
  cudaStream_t stream;
} hipLaunchParams;
typedef struct hipFunctionLaunchParams {
  cudaFunction_t function;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  cudaStream_t hStream;
  void** kernelParams;
} hipFunctionLaunchParams;
