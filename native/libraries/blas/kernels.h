// The portable kernels. `arithmetic` is one of the four plain types, or CUDA_R_32I where it says
// so.
#pragma once

#include <driver_types.h>

#include "blas/operands.h"

namespace anywarp::blas {

enum class Update { Scale, Axpy, Copy, Swap, Rotate, RotateModified };

struct VectorUpdate {
  Update kind;
  int64_t n;
  Vector x, y;
  Scalar factors[5];
};
void launchUpdate(cudaStream_t stream, const VectorUpdate& update);

enum class Reduction { Dot, DotConjugated, Magnitudes, Norm, Largest, Smallest };

// `result` is in device memory. An index has the type CUDA_R_32I or CUDA_R_64I.
void launchReduction(cudaStream_t stream, Reduction kind, int64_t n, Vector x, Vector y,
                     void* result, cudaDataType resultType);

// c = alpha a b + beta c, where c is m by n. In all of these, what a zero multiplies is not read.
struct Product {
  cudaDataType arithmetic;  // May be CUDA_R_32I.
  int64_t m, n, k, count;
  Scalar alpha, beta;
  Matrix a, b, c;
};
void launchGemm(cudaStream_t stream, const Product& product);
// Here n is 1, and b and c are vectors, whose step is `leading`. A null b stands for ones.
void launchGemv(cudaStream_t stream, const Product& product);

// c = alpha a + beta b. If it `multiplies`, c is a with each column scaled by an element of the
// vector b, or each row if b is transposed.
struct Combination {
  cudaDataType arithmetic;  // May be CUDA_R_32I.
  int64_t m, n, count;
  Scalar alpha, beta;
  Matrix a, b, c;
  bool multiplies = false;
};
void launchCombination(cudaStream_t stream, const Combination& combination);

enum class Activation { None, Relu, Gelu, GeluGradient };

// What cuBLASLt does to a real Combination before it stores it. Null pointers leave a step out.
struct Epilogue {
  Matrix bias;       // Its `leading` is 0.
  Matrix auxiliary;  // The activation's input: written, or for a gradient read.
  Activation activation;
  const float *aScale, *bScale, *cScale, *dScale;
  float* largest;
};
void launchEpilogue(cudaStream_t stream, const Combination& combination, const Epilogue& epilogue);

}  // namespace anywarp::blas
