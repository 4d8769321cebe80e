// The products of a sparse and a dense matrix. Operations are already applied to the operands.
#pragma once

#include "sparse/arrays.h"

namespace anywarp::sparse {

// c = alpha a b + beta c.
struct Product {
  Scalar alpha, beta;
  Sparse a;
  Dense b, c;
  cudaDataType compute;
};

// Likewise, but only at the entries of c.
struct SampledProduct {
  Scalar alpha, beta;
  Dense a, b;
  Sparse c;
  cudaDataType compute;
};

// For compressed rows: a thread sums each result.
void launchGathering(const Product& product, cudaStream_t stream);
// For any format: a thread adds each entry's share, atomically. `c` has the type `compute`.
void launchScattering(const Product& product, cudaStream_t stream);
void launchSampling(const SampledProduct& product, cudaStream_t stream);

// False, with nothing done, unless NVIDIA's own library is there and takes it.
bool forwardToNvidia(const char* name, const Product& product, cudaStream_t stream);

}  // namespace anywarp::sparse
