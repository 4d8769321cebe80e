// What cuBLASLt's opaque structures hold. Fields have the types that their attributes are set with.
#pragma once

#include <cublasLt.h>

#include "base/entry.h"

namespace anywarp::blas {

struct Layout {
  static constexpr uint64_t kMark = 0x616e7977'4c740001;
  uint64_t mark = kMark;
  cudaDataType type;
  uint64_t rows, columns;
  int64_t leading, stride = 0, planeOffset = 0;
  int32_t order = CUBLASLT_ORDER_COL, count = 1, batchMode = CUBLASLT_BATCH_MODE_STRIDED;
};

struct Matmul {
  static constexpr uint64_t kMark = Layout::kMark + 1;
  uint64_t mark = kMark;
  cublasComputeType_t compute;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST, fill = CUBLAS_FILL_MODE_FULL;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *auxiliary = nullptr;
  int64_t biasStride = 0, auxiliaryLeading = 0, auxiliaryStride = 0, alphaStride = 0;
  const float *aScale = nullptr, *bScale = nullptr, *cScale = nullptr, *dScale = nullptr;
  float *largest = nullptr, *auxiliaryScale = nullptr, *auxiliaryLargest = nullptr;
  // Negative for the default.
  int32_t biasType = -1, auxiliaryType = -1;
  int32_t aMode = 0, bMode = 0, cMode = 0, dMode = 0, multiprocessors = 0;
  int8_t isHasty = 0;
};

// There is one algorithm, so these are only kept.
struct Preference {
  static constexpr uint64_t kMark = Layout::kMark + 2;
  uint64_t mark = kMark, workspace = 0, implementations = ~uint64_t(0);
  uint32_t search = 0, reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t aAlignment = 256, bAlignment = 256, cAlignment = 256, dAlignment = 256;
  float waves = 0;
};

struct Transform {
  static constexpr uint64_t kMark = Layout::kMark + 3;
  uint64_t mark = kMark;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
};

template <class Contents, class Opaque>
Contents& contentsOf(Opaque* descriptor) {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  library::require(descriptor && descriptor->data[0] == Contents::kMark);
  return *reinterpret_cast<Contents*>(descriptor);
}

}  // namespace anywarp::blas
