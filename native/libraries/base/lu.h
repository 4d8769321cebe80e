// LU factorisation on the host, as cuBLAS and cuSOLVER offer it: null pivots mean no pivoting.
#pragma once

#include "base/fortran.h"

namespace anywarp::library {

class Lu {
 public:
  Lu(cudaDataType type, const std::string& caller);

  // Both return LAPACK's INFO.
  int factor(int m, int n, void* a, int lda, int* pivots) const;
  // Writes the inverse of what has been factored over it. Bad pivots give -1.
  int invert(int n, void* a, int lda, const int* pivots) const;
  // False, having done nothing, if a pivot names no row.
  bool solve(char trans, int n, int nrhs, const void* a, int lda, const int* pivots, void* b,
             int ldb) const;

 private:
  cudaDataType type_;
  Fortran getrf_, getrs_, getri_, trsm_, gemm_;
};

}  // namespace anywarp::library
