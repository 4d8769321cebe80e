// GEMM, for cuBLAS and cuBLASLt.
#pragma once

#include "blas/call.h"
#include "blas/kernels.h"

namespace anywarp::blas {

inline Matrix strided(const void* start, cudaDataType type, int64_t leading, int64_t stride) {
  return {start, type, leading, stride * int64_t(bytesOf(type))};
}

inline Matrix listed(const void* const* pointers, cudaDataType type, int64_t leading) {
  return {pointers, type, leading, 0, true};
}

inline cublasOperation_t operationOf(const Matrix& matrix) {
  return !matrix.isTransposed ? CUBLAS_OP_N : matrix.isConjugated ? CUBLAS_OP_C : CUBLAS_OP_T;
}

// op(stored), which is to have these sizes. Checks the operation and the leading dimension.
Matrix under(cublasOperation_t operation, Matrix stored, int64_t rows, int64_t columns);

// What a product of these types computes in. Throws Unsupported.
cudaDataType arithmeticFor(cublasComputeType_t compute, cudaDataType a, cudaDataType b);

// The product has been checked, and is not empty.
void multiply(const Call& call, Product product);

}  // namespace anywarp::blas
