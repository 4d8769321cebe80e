// cuSOLVER's dense solvers. docs/libraries.md says what is there.
#pragma once

#include <cublas_v2.h>
#include <cusolver_common.h>

#define CUSOLVERDN_H_

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

typedef enum {
  CUSOLVERDN_GETRF,
  CUSOLVERDN_POTRF,
} cusolverDnFunction_t;

#ifdef __cplusplus
extern "C" {
#endif

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t* mode);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algo);

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t* params);
cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t params);
cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t params, double tolerance);
cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t params, int sweeps);
cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t params, int sorts);
cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle, syevjInfo_t params,
                                             double* residual);
cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle, syevjInfo_t params,
                                           int* sweeps);

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t* params);
cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t params);
cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t params, double tolerance);
cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t params, int sweeps);
cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t params, int sorts);
cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle, gesvdjInfo_t params,
                                              double* residual);
cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle, gesvdjInfo_t params,
                                            int* sweeps);

#include <anywarp/generated/cusolver_functions.h>

#ifdef __cplusplus
}
#endif
