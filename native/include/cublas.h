// cuBLAS's first API, which has one hidden handle and keeps its last error.
#pragma once

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one"
#endif

#include <cublas_api.h>
#include <string.h>

#define CUBLAS_H_

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasAlloc(int n, int bytes, void** pointer);
cublasStatus_t cublasFree(void* pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

cublasHandle_t anywarpBlasHandle(void);
void anywarpBlasNote(cublasStatus_t status);
// The place of a letter, in either case, among the choices; past them all if it is none.
int anywarpBlasChoice(char letter, const char* choices);

#ifdef __cplusplus
}
#endif

#undef cublasGetVersion
static __inline__ cublasStatus_t cublasGetVersion(int* version) {
  return cublasGetVersion_v2(NULL, version);
}

#include <anywarp/generated/cublas_legacy.h>
