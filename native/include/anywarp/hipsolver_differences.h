// Part of hipsolver.h: the functions that take a workspace or a job where cuSOLVER's do not.
#pragma once

#define ANYWARP_SOLVER static __inline__ __attribute__((unused)) cusolverStatus_t

#define ANYWARP_DIFFERENCES(L, T)                                                                  \
  ANYWARP_SOLVER hipsolver##L##getrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda,       \
                                     T* work, int lwork, int* pivots, int* info) {                 \
    return (void)lwork, cusolverDn##L##getrf(handle, m, n, A, lda, work, pivots, info);            \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##getrs_bufferSize(cusolverDnHandle_t handle,                         \
                                                cublasOperation_t trans, int n, int nrhs, T* A,    \
                                                int lda, int* pivots, T* B, int ldb, int* lwork) { \
    (void)trans, (void)nrhs, (void)pivots, (void)B, (void)ldb;                                     \
    return cusolverDn##L##getrf_bufferSize(handle, n, n, A, lda, lwork);                           \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n,    \
                                     int nrhs, T* A, int lda, int* pivots, T* B, int ldb, T* work, \
                                     int lwork, int* info) {                                       \
    (void)work, (void)lwork;                                                                       \
    return cusolverDn##L##getrs(handle, trans, n, nrhs, A, lda, pivots, B, ldb, info);             \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrs_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,  \
                                                int n, int nrhs, T* A, int lda, T* B, int ldb,     \
                                                int* lwork) {                                      \
    (void)nrhs, (void)B, (void)ldb;                                                                \
    return cusolverDn##L##potrf_bufferSize(handle, uplo, n, A, lda, lwork);                        \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,      \
                                     int nrhs, T* A, int lda, T* B, int ldb, T* work, int lwork,   \
                                     int* info) {                                                  \
    (void)work, (void)lwork;                                                                       \
    return cusolverDn##L##potrs(handle, uplo, n, nrhs, A, lda, B, ldb, info);                      \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrfBatched_bufferSize(cusolverDnHandle_t handle,                  \
                                                       cublasFillMode_t uplo, int n, T** A,        \
                                                       int lda, int* lwork, int count) {           \
    return (void)A, (void)count,                                                                   \
           cusolverDn##L##potrf_bufferSize(handle, uplo, n, NULL, lda, lwork);                     \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo,      \
                                            int n, T** A, int lda, T* work, int lwork, int* infos, \
                                            int count) {                                           \
    (void)work, (void)lwork;                                                                       \
    return cusolverDn##L##potrfBatched(handle, uplo, n, A, lda, infos, count);                     \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrsBatched_bufferSize(                                            \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, T** A, int lda, T** B,    \
      int ldb, int* lwork, int count) {                                                            \
    (void)nrhs, (void)B, (void)ldb;                                                                \
    return hipsolver##L##potrfBatched_bufferSize(handle, uplo, n, A, lda, lwork, count);           \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo,      \
                                            int n, int nrhs, T** A, int lda, T** B, int ldb,       \
                                            T* work, int lwork, int* info, int count) {            \
    (void)work, (void)lwork;                                                                       \
    return cusolverDn##L##potrsBatched(handle, uplo, n, nrhs, A, lda, B, ldb, info, count);        \
  }                                                                                                \
  ANYWARP_SOLVER hipsolver##L##gesvd_bufferSize(cusolverDnHandle_t handle, signed char jobu,       \
                                                signed char jobv, int m, int n, int* lwork) {      \
    return (void)jobu, (void)jobv, cusolverDn##L##gesvd_bufferSize(handle, m, n, lwork);           \
  }

ANYWARP_DIFFERENCES(S, float)
ANYWARP_DIFFERENCES(D, double)
ANYWARP_DIFFERENCES(C, cuComplex)
ANYWARP_DIFFERENCES(Z, cuDoubleComplex)
#undef ANYWARP_DIFFERENCES
#undef ANYWARP_SOLVER
