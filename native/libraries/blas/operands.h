// How scalars, vectors and matrices of any element type are handed around, on host and device.
#pragma once

#include <cstdint>

#include "base/data_types.h"

namespace anywarp::blas {

using namespace library;

// A number that was read on the host, or that the work reads from device memory when it runs.
struct Scalar {
  double real = 0, imaginary = 0;
  const void* device = nullptr;
  cudaDataType type = CUDA_R_32F;

  bool isKnownZero() const { return !device && real == 0 && imaginary == 0; }
};

struct Vector {
  const void* start;
  cudaDataType type;
  int64_t step;
};

// A batch of column-major matrices, as an operation sees them. A vector is one row.
struct Matrix {
  const void* start;
  cudaDataType type;
  int64_t leading;
  int64_t strideBytes = 0;  // From one of the batch to the next.
  int isPointers = false;   // If so, `start` is an array of their addresses.
  int isTransposed = false, isConjugated = false;

  constexpr void* member(int64_t index) const {
    return isPointers ? ((void* const*)start)[index] : (char*)start + index * strideBytes;
  }
  Matrix transposed() const {
    Matrix other = *this;
    return other.isTransposed = !isTransposed, other;
  }
};

// The type that arithmetic on a stored type is done in.
constexpr cudaDataType arithmeticOf(cudaDataType type) {
  return bytesOf(type) && bytesOf(type) < 4 ? CUDA_R_32F : type;
}

}  // namespace anywarp::blas
