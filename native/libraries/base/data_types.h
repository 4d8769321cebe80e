// Facts about the element types that cudaDataType names.
#pragma once

#include <library_types.h>

#include <cstddef>

namespace anywarp::library {

constexpr bool isComplex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

constexpr cudaDataType realOf(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// Whether BLAS and LAPACK have routines for it.
constexpr bool isPlain(cudaDataType type) {
  return realOf(type) == CUDA_R_32F || realOf(type) == CUDA_R_64F;
}

// Zero for a type that no library here can read.
constexpr size_t bytesOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
      return 4;
    case CUDA_R_64F:
    case CUDA_C_32F:
      return 8;
    case CUDA_C_64F:
      return 16;
    default:
      return 0;
  }
}

}  // namespace anywarp::library
