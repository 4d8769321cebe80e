// GEMM and GEMV: by OpenBLAS where device memory is the host's, and otherwise by our kernels.
#include "blas/products.h"

#include <utility>

#include "base/fortran.h"
#include "blas/on_host.h"
#include "blas/routines.h"

namespace anywarp::blas {
namespace {

using Op = cublasOperation_t;
using Type = cudaDataType;
using Compute = cublasComputeType_t;

Operand stored(const Matrix& array, int64_t rows, int64_t columns) {
  if (array.isTransposed) std::swap(rows, columns);
  return matrix(array, rows, columns, Access::In);
}

bool suitsOpenblas(const Call& call, const Product& p) {
  for (int64_t number : {p.m, p.n, p.k, p.a.leading, p.b.leading, p.c.leading})
    if (number != int(number)) return false;
  for (const Matrix& each : {p.a, p.b})
    if (each.isConjugated && !each.isTransposed) return false;
  return p.arithmetic != CUDA_R_32I && placeOf(call.stream).isHostMemory;
}

// A factor in the product's arithmetic: itself, or a copy that lasts as long as this.
class Widened {
 public:
  Widened(cudaStream_t stream, const Product& p, const Matrix& given, int64_t rows, int64_t columns)
      : count_(given.isPointers || given.strideBytes ? p.count : 1),
        scratch_(given.type == p.arithmetic ? 0 : rows * columns * count_ * bytesOf(p.arithmetic),
                 stream),
        matrix_(given) {
    if (!scratch_.as<void>()) return;
    if (given.isTransposed) std::swap(rows, columns);
    matrix_ = strided(scratch_.as<void>(), p.arithmetic, rows, count_ > 1 ? rows * columns : 0);
    Matrix source = given.isTransposed ? given.transposed() : given;
    launchCombination(stream,
                      {p.arithmetic, rows, columns, count_, {1}, {}, source, source, matrix_});
    matrix_.isTransposed = given.isTransposed;
  }

  const Matrix& operator*() const { return matrix_; }

 private:
  int64_t count_;
  Scratch scratch_;
  Matrix matrix_;
};

void multiplyOnHost(Call call, const Product& p) {
  call.type = p.arithmetic;
  Widened a(call.stream, p, p.a, p.m, p.k), b(call.stream, p, p.b, p.k, p.n);
  auto into = [&](const Matrix& c, const Scalar& alpha, const Scalar& beta) {
    onHost(call,
           {operationOf(*a), operationOf(*b), p.m, p.n, p.k, alpha, stored(*a, p.m, p.k),
            stored(*b, p.k, p.n), beta, matrix(c, p.m, p.n, Access::InOut)},
           "gemm", p.count);
  };
  if (p.c.type == p.arithmetic) return into(p.c, p.alpha, p.beta);
  Scratch scratch(p.m * p.n * p.count * bytesOf(p.arithmetic), call.stream);
  Matrix sums = strided(scratch.as<void>(), p.arithmetic, p.m, p.m * p.n);
  into(sums, {1}, {});
  launchCombination(call.stream,
                    {p.arithmetic, p.m, p.n, p.count, p.alpha, p.beta, sums, p.c, p.c});
}

void checkedGemm(const Call& call, Op transa, Op transb, Product p) {
  require(p.m >= 0 && p.n >= 0 && p.k >= 0 && p.count >= 0);
  p.a = under(transa, p.a, p.m, p.k), p.b = under(transb, p.b, p.k, p.n);
  requireLeading(p.c.leading, p.m);
  if (p.m == 0 || p.n == 0 || p.count == 0) return;
  multiply(call, p);
}

void checkedGemmEx(const Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                   int64_t count, const void* alpha, const Matrix& a, const Matrix& b,
                   const void* beta, const Matrix& c, Compute compute, cublasGemmAlgo_t algo) {
  require((algo >= CUBLAS_GEMM_DEFAULT && algo <= CUBLAS_GEMM_ALGO23) ||
          algo == CUBLAS_GEMM_AUTOTUNE ||
          (algo >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algo <= CUBLAS_GEMM_ALGO15_TENSOR_OP));
  Type arithmetic = arithmeticFor(compute, a.type, b.type);
  bool isHalf = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  Type scale = isHalf ? CUDA_R_16F : arithmetic;
  supported(a.type == b.type && (bytesOf(a.type) > 1 || a.type == CUDA_R_8I));
  supported(c.type == scale || (c.type == a.type && a.type != CUDA_R_8I));
  checkedGemm(
      call, transa, transb,
      {arithmetic, m, n, k, count, call.scalar(alpha, scale), call.scalar(beta, scale), a, b, c});
}

void checkedGemv(const Call& call, Op trans, int64_t m, int64_t n, int64_t count,
                 const Scalar& alpha, const Matrix& a, const Matrix& x, const Scalar& beta,
                 const Matrix& y) {
  require(m >= 0 && n >= 0 && count >= 0 && x.leading && y.leading);
  int64_t rows = trans == CUBLAS_OP_N ? m : n, columns = m + n - rows;
  Product p = {call.type, rows, 1, columns, count, alpha, beta, under(trans, a, rows, columns),
               x,         y};
  if (m == 0 || n == 0 || count == 0) return;
  require(y.start && (alpha.isKnownZero() || (a.start && x.start)));
  if (alpha.isKnownZero() || !suitsOpenblas(call, p)) return launchGemv(call.stream, p);
  onHost(call,
         {trans, m, n, alpha, matrix(a, m, n, Access::In), vector(x, columns, Access::In), beta,
          vector(y, rows, Access::InOut)},
         "gemv", count);
}

}  // namespace

Matrix under(Op operation, Matrix stored, int64_t rows, int64_t columns) {
  stored.isTransposed ^= letterOf(operation) != 'N';
  stored.isConjugated = operation == CUBLAS_OP_C && isComplex(stored.type);
  requireLeading(stored.leading, stored.isTransposed ? columns : rows);
  return stored;
}

Type arithmeticFor(Compute compute, Type a, Type b) {
  supported(a == b || (bytesOf(a) == 1 && bytesOf(b) == 1 && a != CUDA_R_8I && b != CUDA_R_8I));
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return supported(a == CUDA_R_16F), CUDA_R_32F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return supported(a == CUDA_R_8I), CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return supported(realOf(a) == CUDA_R_64F), a;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      return supported(realOf(arithmeticOf(a)) == CUDA_R_32F), arithmeticOf(a);
  }
  throw Unsupported();
}

void multiply(const Call& call, Product p) {
  require(p.c.start);
  if (p.c.isTransposed)
    p = {p.arithmetic,
         p.n,
         p.m,
         p.k,
         p.count,
         p.alpha,
         p.beta,
         p.b.transposed(),
         p.a.transposed(),
         p.c.transposed()};
  if (p.k == 0 || p.alpha.isKnownZero())
    return launchCombination(call.stream,
                             {p.arithmetic, p.m, p.n, p.count, {}, p.beta, p.c, p.c, p.c});
  require(p.a.start && p.b.start);
  suitsOpenblas(call, p) ? multiplyOnHost(call, p) : launchGemm(call.stream, p);
}

void gemm(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k, const Scalar& alpha,
          const void* a, int64_t lda, const void* b, int64_t ldb, const Scalar& beta, void* c,
          int64_t ldc) {
  gemmStridedBatched(call, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0,
                     1);
}

void gemmBatched(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                 const Scalar& alpha, const void* const* a, int64_t lda, const void* const* b,
                 int64_t ldb, const Scalar& beta, void* const* c, int64_t ldc, int64_t count) {
  Type type = call.type;
  checkedGemm(call, transa, transb,
              {arithmeticOf(type), m, n, k, count, alpha, beta, listed(a, type, lda),
               listed(b, type, ldb), listed(c, type, ldc)});
}

void gemmStridedBatched(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                        const Scalar& alpha, const void* a, int64_t lda, long long strideA,
                        const void* b, int64_t ldb, long long strideB, const Scalar& beta, void* c,
                        int64_t ldc, long long strideC, int64_t count) {
  Type type = call.type;
  checkedGemm(call, transa, transb,
              {arithmeticOf(type), m, n, k, count, alpha, beta, strided(a, type, lda, strideA),
               strided(b, type, ldb, strideB), strided(c, type, ldc, strideC)});
}

void gemmGroupedBatched(Call& call, const Op* transa, const Op* transb, const int* m, const int* n,
                        const int* k, const void* alpha, const void* const* a, const int* lda,
                        const void* const* b, const int* ldb, const void* beta, void* const* c,
                        const int* ldc, int64_t groups, const int* counts) {
  supported(!call.isDeviceMode());
  require(groups >= 0);
  require(!groups ||
          (transa && transb && m && n && k && alpha && lda && ldb && beta && ldc && counts));
  // With no members, the first round only checks.
  for (bool works : {false, true})
    for (int64_t i = 0, first = 0; i < groups; first += counts[i++]) {
      auto scalar = [&](const void* all) {
        return call.scalar(elementOf(all, call.type, i), call.type);
      };
      require(counts[i] >= 0);
      gemmBatched(call, transa[i], transb[i], m[i], n[i], k[i], scalar(alpha), a + first, lda[i],
                  b + first, ldb[i], scalar(beta), c + first, ldc[i], works ? counts[i] : 0);
    }
}

void typedGemmEx(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                 const Scalar& alpha, const void* a, Type aType, int64_t lda, const void* b,
                 Type bType, int64_t ldb, const Scalar& beta, void* c, Type cType, int64_t ldc) {
  supported(arithmeticFor(CUBLAS_COMPUTE_32F, aType, bType) == call.type);
  supported(cType == call.type || (cType == aType && bytesOf(cType) == 2));
  checkedGemm(
      call, transa, transb,
      {call.type, m, n, k, 1, alpha, beta, {a, aType, lda}, {b, bType, ldb}, {c, cType, ldc}});
}

void gemmEx(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k, const void* alpha,
            const void* a, Type aType, int64_t lda, const void* b, Type bType, int64_t ldb,
            const void* beta, void* c, Type cType, int64_t ldc, Compute compute,
            cublasGemmAlgo_t algo) {
  checkedGemmEx(call, transa, transb, m, n, k, 1, alpha, {a, aType, lda}, {b, bType, ldb}, beta,
                {c, cType, ldc}, compute, algo);
}

void gemmBatchedEx(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                   const void* alpha, const void* const* a, Type aType, int64_t lda,
                   const void* const* b, Type bType, int64_t ldb, const void* beta, void* const* c,
                   Type cType, int64_t ldc, int64_t count, Compute compute, cublasGemmAlgo_t algo) {
  checkedGemmEx(call, transa, transb, m, n, k, count, alpha, listed(a, aType, lda),
                listed(b, bType, ldb), beta, listed(c, cType, ldc), compute, algo);
}

void gemmStridedBatchedEx(Call& call, Op transa, Op transb, int64_t m, int64_t n, int64_t k,
                          const void* alpha, const void* a, Type aType, int64_t lda,
                          long long strideA, const void* b, Type bType, int64_t ldb,
                          long long strideB, const void* beta, void* c, Type cType, int64_t ldc,
                          long long strideC, int64_t count, Compute compute,
                          cublasGemmAlgo_t algo) {
  checkedGemmEx(call, transa, transb, m, n, k, count, alpha, strided(a, aType, lda, strideA),
                strided(b, bType, ldb, strideB), beta, strided(c, cType, ldc, strideC), compute,
                algo);
}

void gemv(Call& call, Op trans, int64_t m, int64_t n, const Scalar& alpha, const void* a,
          int64_t lda, const void* x, int64_t incx, const Scalar& beta, void* y, int64_t incy) {
  gemvStridedBatched(call, trans, m, n, alpha, a, lda, 0, x, incx, 0, beta, y, incy, 0, 1);
}

void gemvBatched(Call& call, Op trans, int64_t m, int64_t n, const Scalar& alpha,
                 const void* const* a, int64_t lda, const void* const* x, int64_t incx,
                 const Scalar& beta, void* const* y, int64_t incy, int64_t count) {
  Type type = call.type;
  checkedGemv(call, trans, m, n, count, alpha, listed(a, type, lda), listed(x, type, incx), beta,
              listed(y, type, incy));
}

void gemvStridedBatched(Call& call, Op trans, int64_t m, int64_t n, const Scalar& alpha,
                        const void* a, int64_t lda, long long strideA, const void* x, int64_t incx,
                        long long strideX, const Scalar& beta, void* y, int64_t incy,
                        long long strideY, int64_t count) {
  Type type = call.type;
  checkedGemv(call, trans, m, n, count, alpha, strided(a, type, lda, strideA),
              strided(x, type, incx, strideX), beta, strided(y, type, incy, strideY));
}

}  // namespace anywarp::blas
