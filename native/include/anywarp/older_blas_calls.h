// Part of cublas_api.h. Before CUDA 11, the Ex products named their arithmetic by a data type.
#pragma once

extern "C++" {
// A type that has no such arithmetic becomes a value that the product refuses.
inline cublasComputeType_t anywarpComputeTypeOf(cudaDataType type) {
  if (type == CUDA_R_32F || type == CUDA_C_32F) return CUBLAS_COMPUTE_32F;
  if (type == CUDA_R_64F || type == CUDA_C_64F) return CUBLAS_COMPUTE_64F;
  if (type == CUDA_R_32I) return CUBLAS_COMPUTE_32I;
  return type == CUDA_R_16F ? CUBLAS_COMPUTE_16F : cublasComputeType_t(0);
}

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                   const void* A, cudaDataType aType, int lda, const void* B,
                                   cudaDataType bType, int ldb, const void* beta, void* C,
                                   cudaDataType cType, int ldc, cudaDataType type,
                                   cublasGemmAlgo_t algo) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, B, bType, ldb, beta, C,
                      cType, ldc, anywarpComputeTypeOf(type), algo);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void* alpha, const void* const* A,
                                          cudaDataType aType, int lda, const void* const* B,
                                          cudaDataType bType, int ldb, const void* beta,
                                          void* const* C, cudaDataType cType, int ldc, int count,
                                          cudaDataType type, cublasGemmAlgo_t algo) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, B, bType, ldb,
                             beta, C, cType, ldc, count, anywarpComputeTypeOf(type), algo);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* A, cudaDataType aType, int lda, long long strideA, const void* B,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* C, cudaDataType cType,
    int ldc, long long strideC, int count, cudaDataType type, cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, strideA,
                                    B, bType, ldb, strideB, beta, C, cType, ldc, strideC, count,
                                    anywarpComputeTypeOf(type), algo);
}
}
