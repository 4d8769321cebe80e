// Level 3, but for GEMM, and the extensions that work element by element.
#include "base/fortran.h"
#include "blas/on_host.h"
#include "blas/products.h"
#include "blas/routines.h"

namespace anywarp::blas {
namespace {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diag = cublasDiagType_t;
using Side = cublasSideMode_t;

Operand square(const Matrix& a, Side side, int64_t m, int64_t n) {
  int64_t order = side == CUBLAS_SIDE_LEFT ? m : n;
  return matrix(a, order, order, Access::In);
}

bool isHermitian(const Call& call) { return call.entry.routine[0] == 'h'; }

// What makes a factor of a symmetric or Hermitian update into the other.
Op mirrorOf(const Call& call) { return isHermitian(call) ? CUBLAS_OP_C : CUBLAS_OP_T; }

Operand factor(const Call& call, const void* a, Op trans, int64_t n, int64_t k, int64_t lda) {
  if (trans == CUBLAS_OP_N) return matrix(a, n, k, lda);
  require(trans == mirrorOf(call) || !isComplex(call.type));
  return matrix(a, k, n, lda);
}

}  // namespace

void symm(Call& call, Side side, Fill uplo, int64_t m, int64_t n, const Scalar& alpha,
          const void* a, int64_t lda, const void* b, int64_t ldb, const Scalar& beta, void* c,
          int64_t ldc) {
  onHost(call, {side, uplo, m, n, alpha, square({a, call.type, lda}, side, m, n),
                matrix(b, m, n, ldb), beta, matrix(c, m, n, ldc)});
}

void syrk(Call& call, Fill uplo, Op trans, int64_t n, int64_t k, const Scalar& alpha, const void* a,
          int64_t lda, const Scalar& beta, void* c, int64_t ldc) {
  onHost(call,
         {uplo, trans, n, k, alpha, factor(call, a, trans, n, k, lda), beta, matrix(c, n, n, ldc)});
}

void syr2k(Call& call, Fill uplo, Op trans, int64_t n, int64_t k, const Scalar& alpha,
           const void* a, int64_t lda, const void* b, int64_t ldb, const Scalar& beta, void* c,
           int64_t ldc) {
  onHost(call, {uplo, trans, n, k, alpha, factor(call, a, trans, n, k, lda),
                factor(call, b, trans, n, k, ldb), beta, matrix(c, n, n, ldc)});
}

void syrkx(Call& call, Fill uplo, Op trans, int64_t n, int64_t k, const Scalar& alpha,
           const void* a, int64_t lda, const void* b, int64_t ldb, const Scalar& beta, void* c,
           int64_t ldc) {
  Op other = trans == CUBLAS_OP_N ? mirrorOf(call) : CUBLAS_OP_N;
  Operand left = factor(call, a, trans, n, k, lda), right = factor(call, b, trans, n, k, ldb);
  if (k == 0) {
    // OpenBLAS's gemmt would not scale c.
    return onHost(call, {uplo, trans, n, k, Scalar{}, left, beta, matrix(c, n, n, ldc)},
                  isHermitian(call) ? "herk" : "syrk");
  }
  onHost(call, {uplo, trans, other, n, k, alpha, left, right, beta, matrix(c, n, n, ldc)}, "gemmt");
  if (size_t part = bytesOf(realOf(call.type)); isHermitian(call) && n > 0)
    check(cudaMemset2DAsync((char*)c + part, (ldc + 1) * 2 * part, 0, part, n, call.stream));
}

// BLAS's works in place.
void trmm(Call& call, Side side, Fill uplo, Op trans, Diag diag, int64_t m, int64_t n,
          const Scalar& alpha, const void* a, int64_t lda, const void* b, int64_t ldb, void* c,
          int64_t ldc) {
  std::vector<Operand> operands = {side,
                                   uplo,
                                   trans,
                                   diag,
                                   m,
                                   n,
                                   alpha,
                                   square({a, call.type, lda}, side, m, n),
                                   matrix(c, m, n, ldc)};
  requireLeading(ldb, m);
  if (size_t bytes = bytesOf(call.type); m && n && b != c) {
    require(a && b && c);
    check(cudaMemcpy2DAsync(c, ldc * bytes, b, ldb * bytes, m * bytes, n, cudaMemcpyDefault,
                            call.stream));
  }
  onHost(call, std::move(operands));
}

void trsm(Call& call, Side side, Fill uplo, Op trans, Diag diag, int64_t m, int64_t n,
          const Scalar& alpha, const void* a, int64_t lda, void* b, int64_t ldb) {
  onHost(call, {side, uplo, trans, diag, m, n, alpha, square({a, call.type, lda}, side, m, n),
                matrix(b, m, n, ldb)});
}

void trsmBatched(Call& call, Side side, Fill uplo, Op trans, Diag diag, int64_t m, int64_t n,
                 const Scalar& alpha, const void* const* a, int64_t lda, void* const* b,
                 int64_t ldb, int64_t count) {
  onHost(call,
         {side, uplo, trans, diag, m, n, alpha, square(listed(a, call.type, lda), side, m, n),
          matrix(listed(b, call.type, ldb), m, n, Access::InOut)},
         nullptr, count);
}

void geam(Call& call, Op transa, Op transb, int64_t m, int64_t n, const Scalar& alpha,
          const void* a, int64_t lda, const Scalar& beta, const void* b, int64_t ldb, void* c,
          int64_t ldc) {
  require(m >= 0 && n >= 0);
  Matrix left = under(transa, {a, call.type, lda}, m, n),
         right = under(transb, {b, call.type, ldb}, m, n);
  requireLeading(ldc, m);
  if (m == 0 || n == 0) return;
  require(c);
  for (auto [term, weight] : {std::pair(left, alpha), std::pair(right, beta)}) {
    require(term.start || weight.isKnownZero() || weight.device);
    require(term.start != c || weight.isKnownZero() || (!term.isTransposed && term.leading == ldc));
  }
  launchCombination(call.stream,
                    {call.type, m, n, 1, alpha, beta, left, right, {c, call.type, ldc}});
}

void dgmm(Call& call, Side side, int64_t m, int64_t n, const void* a, int64_t lda, const void* x,
          int64_t incx, void* c, int64_t ldc) {
  bool isLeft = letterOf(side) == 'L';
  require(m >= 0 && n >= 0);
  requireLeading(lda, m), requireLeading(ldc, m);
  if (m == 0 || n == 0) return;
  require(a && x && c);
  if (incx < 0) x = elementOf(x, call.type, (1 - (isLeft ? m : n)) * incx);
  Matrix diagonal = {x, call.type, incx};
  diagonal.isTransposed = isLeft;
  launchCombination(
      call.stream,
      {call.type, m, n, 1, {}, {}, {a, call.type, lda}, diagonal, {c, call.type, ldc}, true});
}

}  // namespace anywarp::blas
