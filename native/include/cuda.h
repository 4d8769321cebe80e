// The driver API.
#pragma once

#include <anywarp/driver/absent_types.h>
#include <anywarp/driver/options.h>
#include <anywarp/driver/types.h>
#include <anywarp/linkage.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
// Helper headers in the wild test for this name before they define their error checks.
#define __cuda_cuda_h__

#include <anywarp/generated/cu_functions.h>

#ifdef __cplusplus
// Its form before CUDA 13.
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, NULL, flags, device);
}
#endif
