// hipBLAS. Its types and constants are cuBLAS's under other names.
#pragma once

#include <cublasLt.h>
#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>

#define hipblasVersionMajor 3
#define hipblasVersionMinor 0
#define hipblasVersionPatch 0

#ifdef HIPBLAS_USE_HIP_HALF
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf;
#endif
typedef struct hipblasBfloat16 {
  uint16_t data;
} hipblasBfloat16;
typedef int8_t hipblasInt8;
typedef int64_t hipblasStride;

#ifdef __cplusplus
extern "C" {
#endif
#include <anywarp/generated/hipblas_names.h>
#ifdef __cplusplus
}
#endif

#define hipblasStatusToString cublasGetStatusName
// cuBLAS has no such statuses, and these values are never returned.
#define HIPBLAS_STATUS_HANDLE_IS_NULLPTR ((cublasStatus_t)9)
#define HIPBLAS_STATUS_INVALID_ENUM ((cublasStatus_t)10)
#define HIPBLAS_STATUS_UNKNOWN ((cublasStatus_t)12)

// The spellings of ROCm 6 and before.
typedef hipDataType hipblasDatatype_t;
typedef hipComplex hipblasComplex;
typedef hipDoubleComplex hipblasDoubleComplex;
#define HIPBLAS_R_8I CUDA_R_8I
#define HIPBLAS_R_32I CUDA_R_32I
#define HIPBLAS_R_16B CUDA_R_16BF
#define HIPBLAS_R_16F CUDA_R_16F
#define HIPBLAS_R_32F CUDA_R_32F
#define HIPBLAS_R_64F CUDA_R_64F
#define HIPBLAS_C_32F CUDA_C_32F
#define HIPBLAS_C_64F CUDA_C_64F
#define hipblasGemmEx_v2 cublasGemmEx
#define hipblasGemmBatchedEx_v2 cublasGemmBatchedEx
#define hipblasGemmStridedBatchedEx_v2 cublasGemmStridedBatchedEx
