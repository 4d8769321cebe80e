// Level 2, but for GEMV. Each function serves all the routines whose arguments have its shapes.
#include "blas/on_host.h"
#include "blas/routines.h"

namespace anywarp::blas {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diag = cublasDiagType_t;

void gbmv(Call& call, Op trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const Scalar& alpha,
          const void* a, int64_t lda, const void* x, int64_t incx, const Scalar& beta, void* y,
          int64_t incy) {
  bool isPlain = trans == CUBLAS_OP_N;
  onHost(call, {trans, m, n, kl, ku, alpha, matrix(a, kl + ku + 1, n, lda),
                vector(x, isPlain ? n : m, incx), beta, vector(y, isPlain ? m : n, incy)});
}

void ger(Call& call, int64_t m, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
         const void* y, int64_t incy, void* a, int64_t lda) {
  onHost(call, {m, n, alpha, vector(x, m, incx), vector(y, n, incy), matrix(a, m, n, lda)});
}

void symv(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* a, int64_t lda,
          const void* x, int64_t incx, const Scalar& beta, void* y, int64_t incy) {
  onHost(call,
         {uplo, n, alpha, matrix(a, n, n, lda), vector(x, n, incx), beta, vector(y, n, incy)});
}

void sbmv(Call& call, Fill uplo, int64_t n, int64_t k, const Scalar& alpha, const void* a,
          int64_t lda, const void* x, int64_t incx, const Scalar& beta, void* y, int64_t incy) {
  onHost(call, {uplo, n, k, alpha, matrix(a, k + 1, n, lda), vector(x, n, incx), beta,
                vector(y, n, incy)});
}

void spmv(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* a, const void* x,
          int64_t incx, const Scalar& beta, void* y, int64_t incy) {
  onHost(call, {uplo, n, alpha, packed(a, n), vector(x, n, incx), beta, vector(y, n, incy)});
}

void syr(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
         void* a, int64_t lda) {
  onHost(call, {uplo, n, alpha, vector(x, n, incx), matrix(a, n, n, lda)});
}

void spr(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
         void* a) {
  onHost(call, {uplo, n, alpha, vector(x, n, incx), packed(a, n)});
}

void syr2(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
          const void* y, int64_t incy, void* a, int64_t lda) {
  onHost(call, {uplo, n, alpha, vector(x, n, incx), vector(y, n, incy), matrix(a, n, n, lda)});
}

// BLAS lacks it, but it is an update of rank 2k with k = 1.
void complexSyr2(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
                 const void* y, int64_t incy, void* a, int64_t lda) {
  require(n >= 0 && incx && incy);
  Scratch left(n * bytesOf(call.type), call.stream), right(n * bytesOf(call.type), call.stream);
  copy(call, n, x, incx, left.as<void>(), 1);
  copy(call, n, y, incy, right.as<void>(), 1);
  onHost(call,
         {uplo, CUBLAS_OP_T, n, 1, alpha, matrix(left.as<const void>(), 1, n, 1),
          matrix(right.as<const void>(), 1, n, 1), Scalar{1}, matrix(a, n, n, lda)},
         "syr2k");
}

void spr2(Call& call, Fill uplo, int64_t n, const Scalar& alpha, const void* x, int64_t incx,
          const void* y, int64_t incy, void* a) {
  onHost(call, {uplo, n, alpha, vector(x, n, incx), vector(y, n, incy), packed(a, n)});
}

void trmv(Call& call, Fill uplo, Op trans, Diag diag, int64_t n, const void* a, int64_t lda,
          void* x, int64_t incx) {
  onHost(call, {uplo, trans, diag, n, matrix(a, n, n, lda), vector(x, n, incx)});
}

void tbmv(Call& call, Fill uplo, Op trans, Diag diag, int64_t n, int64_t k, const void* a,
          int64_t lda, void* x, int64_t incx) {
  onHost(call, {uplo, trans, diag, n, k, matrix(a, k + 1, n, lda), vector(x, n, incx)});
}

void tpmv(Call& call, Fill uplo, Op trans, Diag diag, int64_t n, const void* a, void* x,
          int64_t incx) {
  onHost(call, {uplo, trans, diag, n, packed(a, n), vector(x, n, incx)});
}

// The last operand of these two is LAPACK's INFO.
void tpttr(Call& call, Fill uplo, int64_t n, const void* from, void* a, int64_t lda) {
  onHost(call, {uplo, n, packed(from, n), matrix(a, n, n, lda), 0});
}

void trttp(Call& call, Fill uplo, int64_t n, const void* a, int64_t lda, void* to) {
  onHost(call, {uplo, n, matrix(a, n, n, lda), packed(to, n), 0});
}

}  // namespace anywarp::blas
