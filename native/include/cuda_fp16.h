// Half precision: __half, __half2 and their functions.
#pragma once

#include <cuda_runtime.h>

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {
#include <anywarp/narrow/format.h>

#define ANYWARP_ONE __half
#define ANYWARP_TWO __half2
#define ANYWARP_NAME(before, after) before##half##after
#define ANYWARP_RAW __half_raw
#define ANYWARP_RAW2 __half2_raw
#define ANYWARP_FORMAT anywarp::narrow::HalfFormat
#define ANYWARP_IS_HALF 1
#if defined(__CUDA_NO_HALF_CONVERSIONS__) || defined(__HIP_NO_HALF_CONVERSIONS__)
#define ANYWARP_CONVERTS 0
#else
#define ANYWARP_CONVERTS 1
#endif
#if defined(__CUDA_NO_HALF_OPERATORS__) || defined(__HIP_NO_HALF_OPERATORS__)
#define ANYWARP_OPERATES 0
#else
#define ANYWARP_OPERATES 1
#endif
#if defined(__CUDA_NO_HALF2_OPERATORS__) || defined(__HIP_NO_HALF2_OPERATORS__)
#define ANYWARP_PAIR_OPERATES 0
#else
#define ANYWARP_PAIR_OPERATES 1
#endif
#include <anywarp/narrow/family.h>

ANYWARP_ANYWHERE __half2 __half2half2(__half a) { return {a, a}; }
}

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif
