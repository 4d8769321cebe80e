// Green contexts and tensor maps are absent, but libcu++ does not compile without their types.
#pragma once

#include <stdint.h>

typedef struct CUgreenCtx_st* CUgreenCtx;
typedef struct CUdevResourceDesc_st* CUdevResourceDesc;
typedef enum { CU_GREEN_CTX_DEFAULT_STREAM = 1 } CUgreenCtxCreate_flags;
typedef enum { CU_DEV_RESOURCE_TYPE_INVALID = 0, CU_DEV_RESOURCE_TYPE_SM = 1 } CUdevResourceType;

typedef struct CUdevResource_st {
  CUdevResourceType type;
  struct {
    unsigned smCount;
  } sm;
} CUdevResource;

typedef struct __attribute__((aligned(64))) CUtensorMap_st {
  uint64_t opaque[16];
} CUtensorMap;

// clang-format off
#define ANYWARP_DATA_TYPES(P)                                                                   \
  P##_UINT8, P##_UINT16, P##_UINT32, P##_INT32, P##_UINT64, P##_INT64, P##_FLOAT16, P##_FLOAT32, \
  P##_FLOAT64, P##_BFLOAT16, P##_FLOAT32_FTZ, P##_TFLOAT32, P##_TFLOAT32_FTZ, P##_16U4_ALIGN8B,  \
  P##_16U4_ALIGN16B, P##_16U6_ALIGN16B
#define ANYWARP_SWIZZLES(P)                                                                     \
  P##_NONE, P##_32B, P##_64B, P##_128B, P##_128B_ATOM_32B, P##_128B_ATOM_32B_FLIP_8B,           \
  P##_128B_ATOM_64B
// clang-format on
typedef enum { ANYWARP_DATA_TYPES(CU_TENSOR_MAP_DATA_TYPE) } CUtensorMapDataType;
typedef enum { ANYWARP_SWIZZLES(CU_TENSOR_MAP_SWIZZLE) } CUtensorMapSwizzle;
#undef ANYWARP_SWIZZLES
#undef ANYWARP_DATA_TYPES

typedef enum {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;

typedef enum {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;

typedef enum {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;
