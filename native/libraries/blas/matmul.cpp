// cuBLASLt's operations: a GEMM, and then a kernel for whatever a GEMM cannot do.
#include "base/fortran.h"
#include "blas/descriptors.h"
#include "blas/products.h"

namespace anywarp::blas {
namespace {

const Entry kEntry = {"cublasLtMatmul", "gemm", CUDA_R_32F, true, false, ""};

// op(a matrix), with its sizes.
struct View {
  View(const void* start, cublasLtMatrixLayout_t descriptor,
       cublasOperation_t operation = CUBLAS_OP_N) {
    const Layout& layout = contentsOf<Layout>(descriptor);
    if (unsigned(layout.order) > CUBLASLT_ORDER_ROW || layout.planeOffset)
      refuse("cuBLASLt with a tiled or planar layout");
    if (!bytesOf(layout.type)) refuse("cuBLASLt with data type " + std::to_string(layout.type));
    rows = operation == CUBLAS_OP_N ? layout.rows : layout.columns;
    columns = layout.rows + layout.columns - rows, count = layout.count;
    require(rows >= 0 && columns >= 0 && count >= 0);
    matrix = strided(start, layout.type, layout.leading, layout.stride);
    matrix.isPointers = layout.batchMode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
    matrix.isTransposed = layout.order == CUBLASLT_ORDER_ROW;
    matrix = under(operation, matrix, rows, columns);
  }

  bool matches(const View& other) const {
    return rows == other.rows && columns == other.columns && count == other.count;
  }

  int64_t rows, columns, count;
  Matrix matrix;
};

cublasPointerMode_t pointerModeOf(int32_t mode) {
  if (unsigned(mode) > CUBLASLT_POINTER_MODE_DEVICE) refuse("cuBLASLt with a vector for alpha");
  return cublasPointerMode_t(mode);
}

bool isSame(const Matrix& a, const Matrix& b) {
  return a.start == b.start && a.type == b.type && a.leading == b.leading &&
         a.strideBytes == b.strideBytes && a.isPointers == b.isPointers &&
         a.isTransposed == b.isTransposed;
}

// A checked operation.
class Plan {
 public:
  Plan(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* A,
       cublasLtMatrixLayout_t a, const void* B, cublasLtMatrixLayout_t b, const void* C,
       cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d);
  void run(const void* alpha, const void* beta, cudaStream_t stream);

 private:
  void chooseEpilogue();
  bool forward(const Call& call, const Product& product);
  void product(const Call& call, const Product& product);
  void sumRows(cudaStream_t stream, const Matrix& matrix, int64_t rows, int64_t columns);

  std::shared_ptr<Handle> handle_;
  const Matmul& op_;
  View a_, b_, c_, d_;
  cudaDataType arithmetic_;
  Epilogue epilogue_ = {};
  Matrix bias_;
  bool hasEpilogue_ = false;
};

Plan::Plan(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* A,
           cublasLtMatrixLayout_t a, const void* B, cublasLtMatrixLayout_t b, const void* C,
           cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d)
    : handle_(Handles<Handle>::find(handle)),
      op_(contentsOf<Matmul>(operation)),
      a_(A, a, op_.transa),
      b_(B, b, op_.transb),
      c_(C, c ? c : d, op_.transc),
      d_(D, d) {
  require(a_.rows == d_.rows && b_.columns == d_.columns && a_.columns == b_.rows &&
          c_.matches(d_));
  for (View* factor : {&a_, &b_}) {
    require(factor->count == d_.count || (factor->count == 1 && !factor->matrix.isPointers));
    if (factor->count == 1) factor->matrix.strideBytes = 0;
  }
  pointerModeOf(op_.pointerMode);
  if (op_.fill != CUBLAS_FILL_MODE_FULL) refuse("cublasLtMatmul with a fill mode");
  if (op_.aMode || op_.bMode || op_.cMode || op_.dMode || op_.auxiliaryScale ||
      op_.auxiliaryLargest)
    refuse("cublasLtMatmul with scales for blocks, for vectors or for the auxiliary matrix");
  arithmetic_ = arithmeticFor(op_.compute, a_.matrix.type, b_.matrix.type);
  chooseEpilogue();
  // The arithmetic of the last step.
  cudaDataType last = arithmeticOf(op_.scaleType);
  supported(last == arithmetic_ || last == realOf(arithmetic_) ||
            (arithmetic_ == CUDA_R_32I && last == CUDA_R_32F));
  hasEpilogue_ |= arithmetic_ == CUDA_R_32I && last == CUDA_R_32F;
  supported(!hasEpilogue_ || !(isComplex(arithmetic_) || last == CUDA_R_32I));
  for (const Matrix& each : {c_.matrix, d_.matrix})
    supported(each.type == arithmetic_ ||
              (last == CUDA_R_32F && !isComplex(arithmetic_) && arithmeticOf(each.type) == last));
}

void Plan::chooseEpilogue() {
  cudaDataType type = d_.matrix.type, biasType = type;
  // Eight bits are too few for a bias.
  if (bytesOf(type) == 1) biasType = type == CUDA_R_8I ? CUDA_R_32F : c_.matrix.type;
  if (bytesOf(a_.matrix.type) == 1 && arithmetic_ == CUDA_R_32F && type == CUDA_R_32F)
    biasType = CUDA_R_16BF;
  if (op_.biasType >= 0) biasType = cudaDataType(op_.biasType);
  cudaDataType auxiliaryType = op_.auxiliaryType >= 0 ? cudaDataType(op_.auxiliaryType)
                               : bytesOf(type) == 1   ? c_.matrix.type
                                                      : type;
  bias_ = strided(op_.bias, biasType, 0, op_.biasStride);
  epilogue_ = {{},         {},         Activation::None, op_.aScale,
               op_.bScale, op_.cScale, op_.dScale,       op_.largest};
  bool usesAuxiliary = false;
  switch (op_.epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT:
    case CUBLASLT_EPILOGUE_BIAS:
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB:
      break;
    case CUBLASLT_EPILOGUE_RELU:
    case CUBLASLT_EPILOGUE_RELU_BIAS:
      epilogue_.activation = Activation::Relu;
      break;
    case CUBLASLT_EPILOGUE_GELU_AUX:
    case CUBLASLT_EPILOGUE_GELU_AUX_BIAS:
      usesAuxiliary = true;
      [[fallthrough]];
    case CUBLASLT_EPILOGUE_GELU:
    case CUBLASLT_EPILOGUE_GELU_BIAS:
      epilogue_.activation = Activation::Gelu;
      break;
    case CUBLASLT_EPILOGUE_DGELU:
    case CUBLASLT_EPILOGUE_DGELU_BGRAD:
      usesAuxiliary = true, epilogue_.activation = Activation::GeluGradient;
      break;
    default:
      refuse("cublasLtMatmul's epilogue " + std::to_string(op_.epilogue));
  }
  if (op_.epilogue & CUBLASLT_EPILOGUE_BIAS) epilogue_.bias = bias_;
  if (usesAuxiliary) {
    requireLeading(op_.auxiliaryLeading, d_.rows);
    epilogue_.auxiliary =
        strided(op_.auxiliary, auxiliaryType, op_.auxiliaryLeading, op_.auxiliaryStride);
  }
  hasEpilogue_ = op_.epilogue != CUBLASLT_EPILOGUE_DEFAULT;
  if (hasEpilogue_)
    for (cudaDataType each : {biasType, auxiliaryType})
      supported(arithmeticOf(each) == arithmeticOf(op_.scaleType));
  hasEpilogue_ |= op_.aScale || op_.bScale || op_.cScale || op_.dScale || op_.largest;
}

// cuBLASLt's descriptors are ours, so it is NVIDIA's plain GEMM that is asked.
bool Plan::forward(const Call& call, const Product& p) {
  if (p.c.isTransposed || p.alpha.device) return false;
  for (const Matrix& each : {p.a, p.b, p.c})
    if (each.isPointers || (each.isConjugated && !each.isTransposed) || bytesOf(each.type) == 1)
      return false;
  Argument alpha(p.arithmetic, p.alpha.real, p.alpha.imaginary),
      beta(p.arithmetic, p.beta.real, p.beta.imaginary);
  cublasComputeType_t compute =
      op_.compute <= CUBLAS_COMPUTE_16F_PEDANTIC ? CUBLAS_COMPUTE_32F : op_.compute;
  auto stride = [](const Matrix& each) { return each.strideBytes / int64_t(bytesOf(each.type)); };
  auto theirs = [&](Vendor& vendor) {
    return reinterpret_cast<decltype(&cublasGemmStridedBatchedEx_64)>(vendor.function)(
        vendor.handle, operationOf(p.a), operationOf(p.b), p.m, p.n, p.k, alpha.address(),
        p.a.start, p.a.type, p.a.leading, stride(p.a), p.b.start, p.b.type, p.b.leading,
        stride(p.b), beta.address(), const_cast<void*>(p.c.start), p.c.type, p.c.leading,
        stride(p.c), p.count, compute, CUBLAS_GEMM_DEFAULT);
  };
  cublasStatus_t status;
  return handle_->forward(call, "cublasGemmStridedBatchedEx_64", theirs, status) && !status;
}

void Plan::product(const Call& call, const Product& product) {
  if (!forward(call, product)) multiply(call, product);
}

void Plan::sumRows(cudaStream_t stream, const Matrix& matrix, int64_t rows, int64_t columns) {
  Matrix sums = bias_;
  sums.leading = 1;
  launchGemv(stream, {arithmetic_, rows, 1, columns, d_.count, {1}, {}, matrix, {}, sums});
}

void Plan::run(const void* alphaGiven, const void* betaGiven, cudaStream_t stream) {
  cublasPointerMode_t mode = pointerModeOf(op_.pointerMode);
  Scalar alpha = scalarAt(alphaGiven, op_.scaleType, mode),
         beta = scalarAt(betaGiven, op_.scaleType, mode);
  int64_t m = d_.rows, n = d_.columns, k = a_.columns, count = d_.count;
  if (!m || !n || !count) return;
  const Matrix &a = a_.matrix, &b = b_.matrix, &c = c_.matrix, &d = d_.matrix;
  bool sumsGradient = op_.epilogue >= CUBLASLT_EPILOGUE_DGELU_BGRAD;
  require(d.start && (c.start || beta.isKnownZero() || beta.device) &&
          (!k || (a.start && b.start)));
  require(op_.bias || !(sumsGradient || op_.epilogue & CUBLASLT_EPILOGUE_BIAS));
  require(op_.auxiliary || !epilogue_.auxiliary.leading);
  supported(!sumsGradient || arithmetic_ != CUDA_R_32I);

  Call call = {{stream}, kEntry, arithmetic_};
  if (!hasEpilogue_ && (beta.isKnownZero() || isSame(c, d)))
    return product(call, {arithmetic_, m, n, k, count, alpha, beta, a, b, d});
  Scratch scratch(m * n * count * bytesOf(arithmetic_), stream);
  Matrix sums = strided(scratch.as<void>(), arithmetic_, m, m * n);
  product(call, {arithmetic_, m, n, k, count, {1}, {}, a, b, sums});
  Combination last = {arithmetic_, m, n, count, alpha, beta, sums, c, d};
  hasEpilogue_ ? launchEpilogue(stream, last, epilogue_) : launchCombination(stream, last);
  if (op_.epilogue == CUBLASLT_EPILOGUE_DGELU_BGRAD) sumRows(stream, d, m, n);
  if (op_.epilogue == CUBLASLT_EPILOGUE_BGRADA) sumRows(stream, a, m, k);
  if (op_.epilogue == CUBLASLT_EPILOGUE_BGRADB) sumRows(stream, b.transposed(), n, k);
}

}  // namespace
}  // namespace anywarp::blas

using namespace anywarp::blas;
using Descriptor = cublasLtMatrixLayout_t;

ANYWARP_EXPORT cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle,
                                                      cublasLtMatmulDesc_t operation, Descriptor a,
                                                      Descriptor b, Descriptor c, Descriptor d,
                                                      const cublasLtMatmulAlgo_t*,
                                                      cublasLtMatmulHeuristicResult_t* result) {
  return guarded([&] {
    Plan(handle, operation, nullptr, a, nullptr, b, nullptr, c, nullptr, d);
    given(result) = {{}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};
  });
}

ANYWARP_EXPORT cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, Descriptor a, Descriptor b,
    Descriptor c, Descriptor d, cublasLtMatmulPreference_t, int wanted,
    cublasLtMatmulHeuristicResult_t* results, int* found) {
  if (wanted <= 0 || !found) return CUBLAS_STATUS_INVALID_VALUE;
  cublasStatus_t status = cublasLtMatmulAlgoCheck(handle, operation, a, b, c, d, nullptr, results);
  *found = status == CUBLAS_STATUS_SUCCESS;
  return status;
}

ANYWARP_EXPORT cublasStatus_t cublasLtMatmul(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* alpha, const void* A,
    Descriptor a, const void* B, Descriptor b, const void* beta, const void* C, Descriptor c,
    void* D, Descriptor d, const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return guarded([&] { Plan(handle, operation, A, a, B, b, C, c, D, d).run(alpha, beta, stream); });
}

ANYWARP_EXPORT cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                                      cublasLtMatrixTransformDesc_t operation,
                                                      const void* alpha, const void* A,
                                                      Descriptor a, const void* beta, const void* B,
                                                      Descriptor b, void* C, Descriptor c,
                                                      cudaStream_t stream) {
  return guarded([&] {
    Handles<Handle>::find(handle);
    const Transform& op = contentsOf<Transform>(operation);
    cudaDataType arithmetic = arithmeticOf(op.scaleType);
    View result(C, c);
    Combination work = {arithmetic, result.rows,   result.columns, result.count, {},
                        {},         result.matrix, result.matrix,  result.matrix};
    auto take = [&](const void* weight, const void* start, Descriptor layout,
                    cublasOperation_t trans, Scalar& scalar, Matrix& matrix) {
      if (!start) return;
      View term(start, layout, trans);
      require(term.matches(result));
      scalar = scalarAt(weight, op.scaleType, pointerModeOf(op.pointerMode)), matrix = term.matrix;
    };
    take(alpha, A, a, op.transa, work.alpha, work.a),
        take(beta, B, b, op.transb, work.beta, work.b);
    require(C);
    for (const Matrix& each : {work.a, work.b, work.c})
      supported(arithmeticOf(each.type) == arithmetic ||
                (arithmetic == CUDA_R_32F && each.type == CUDA_R_32I));
    launchCombination(stream, work);
  });
}
