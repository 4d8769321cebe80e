// hipSOLVER. Its hipsolverDn functions are cuSOLVER's, and so are its others but for a few
// parameters.
#pragma once

#include <cusolverDn.h>
#include <hipblas/hipblas.h>

// clang-format off
#include <anywarp/generated/hipsolver_names.h>
#include <anywarp/hipsolver_differences.h>
// clang-format on

typedef cusolverDnHandle_t hipsolverHandle_t;
typedef syevjInfo_t hipsolverSyevjInfo_t;
typedef gesvdjInfo_t hipsolverGesvdjInfo_t;
typedef cublasOperation_t hipsolverOperation_t;
typedef cublasFillMode_t hipsolverFillMode_t;
typedef cublasSideMode_t hipsolverSideMode_t;

#define HIPSOLVER_OP_N CUBLAS_OP_N
#define HIPSOLVER_OP_T CUBLAS_OP_T
#define HIPSOLVER_OP_C CUBLAS_OP_C
#define HIPSOLVER_FILL_MODE_UPPER CUBLAS_FILL_MODE_UPPER
#define HIPSOLVER_FILL_MODE_LOWER CUBLAS_FILL_MODE_LOWER
#define HIPSOLVER_SIDE_LEFT CUBLAS_SIDE_LEFT
#define HIPSOLVER_SIDE_RIGHT CUBLAS_SIDE_RIGHT

// cuSOLVER has no such statuses, and these values are never returned.
#define HIPSOLVER_STATUS_HANDLE_IS_NULLPTR ((cusolverStatus_t)17)
#define HIPSOLVER_STATUS_INVALID_ENUM ((cusolverStatus_t)18)
#define HIPSOLVER_STATUS_UNKNOWN ((cusolverStatus_t)19)
