// The top half of a float: __nv_bfloat16, __nv_bfloat162 and their functions.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {
#include <anywarp/narrow/format.h>

#define ANYWARP_ONE __nv_bfloat16
#define ANYWARP_TWO __nv_bfloat162
#define ANYWARP_NAME(before, after) before##bfloat16##after
#define ANYWARP_RAW __nv_bfloat16_raw
#define ANYWARP_RAW2 __nv_bfloat162_raw
#define ANYWARP_FORMAT anywarp::narrow::BfloatFormat
#define ANYWARP_IS_HALF 0
#if defined(__CUDA_NO_BFLOAT16_CONVERSIONS__) || defined(__HIP_NO_BFLOAT16_CONVERSIONS__)
#define ANYWARP_CONVERTS 0
#else
#define ANYWARP_CONVERTS 1
#endif
#if defined(__CUDA_NO_BFLOAT16_OPERATORS__) || defined(__HIP_NO_BFLOAT16_OPERATORS__)
#define ANYWARP_OPERATES 0
#else
#define ANYWARP_OPERATES 1
#endif
#if defined(__CUDA_NO_BFLOAT162_OPERATORS__) || defined(__HIP_NO_BFLOAT162_OPERATORS__)
#define ANYWARP_PAIR_OPERATES 0
#else
#define ANYWARP_PAIR_OPERATES 1
#endif
#include <anywarp/narrow/family.h>

ANYWARP_ANYWHERE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
