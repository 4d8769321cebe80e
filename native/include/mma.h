// nvcuda::wmma: matrix products that the lanes of a warp compute together.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#ifdef ANYWARP_DEVICE_COMPILER
#include <anywarp/wmma/operations.h>
#endif
