// cuBLAS's enumerations as the letters that Fortran takes. Each checks its argument.
#pragma once

#include <cublas_api.h>

#include "base/entry.h"

namespace anywarp::library {

inline char letterOf(cublasOperation_t trans) {
  require(unsigned(trans) <= CUBLAS_OP_C, "trans");
  return "NTC"[trans];
}

inline char letterOf(cublasFillMode_t uplo) {
  require(unsigned(uplo) <= CUBLAS_FILL_MODE_UPPER, "uplo");
  return "LU"[uplo];
}

inline char letterOf(cublasDiagType_t diag) {
  require(unsigned(diag) <= CUBLAS_DIAG_UNIT, "diag");
  return "NU"[diag];
}

inline char letterOf(cublasSideMode_t side) {
  require(unsigned(side) <= CUBLAS_SIDE_RIGHT, "side");
  return "LR"[side];
}

}  // namespace anywarp::library
