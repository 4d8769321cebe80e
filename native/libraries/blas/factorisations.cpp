// cuBLAS's LAPACK routines for batches of small matrices.
#include <algorithm>

#include "base/host_call.h"
#include "base/letters.h"
#include "base/lu.h"
#include "blas/routines.h"

namespace anywarp::blas {
namespace {

constexpr int kLargestDirectInverse = 32;

class Batch : public HostCall {
 public:
  Batch(const Call& call, int64_t count)
      : HostCall(call.stream, call.entry.name), type_(call.type), count_(count) {}

  void* const* matrices(const void* const* device, Shape shape, Access access) {
    require(device);
    return stageEach(device, count_, shape, bytesOf(type_), access);
  }

  void forEach(std::function<void(int64_t)> work) {
    run([count = count_, work = std::move(work)] {
      for (int64_t i = 0; i < count; i++) work(i);
    });
  }

 private:
  cudaDataType type_;
  int64_t count_;
};

// If `isFactored`, the matrices hold LU factors with those pivots.
void invert(Call& call, int64_t n, const void* const* a, int64_t lda, bool isFactored,
            const int* pivots, void* const* c, int64_t ldc, int* infos, int64_t count) {
  require(n >= 0 && count >= 0);
  requireLeading(lda, n), requireLeading(ldc, n);
  if (n == 0 || count == 0) return;
  require(infos);
  Lu lu(call.type, call.entry.name);
  Fortran copy(call.type, "lacpy", call.entry.name);
  Batch batch(call, count);
  a = batch.matrices(a, {n, n, lda}, Access::In), c = batch.matrices(c, {n, n, ldc}, Access::Out);
  pivots = batch.in(pivots, {n * count}), infos = batch.out(infos, {count});
  batch.forEach([=](int64_t i) {
    std::vector<int> own(isFactored ? 0 : n);
    copy({'A', n, n, a[i], lda, c[i], ldc});
    infos[i] = isFactored ? 0 : lu.factor(n, n, c[i], ldc, own.data());
    const int* rows = !isFactored ? own.data() : pivots ? pivots + i * n : nullptr;
    if (!infos[i]) infos[i] = lu.invert(n, c[i], ldc, rows);
  });
}

}  // namespace

void getrfBatched(Call& call, int64_t n, void* const* a, int64_t lda, int* pivots, int* infos,
                  int64_t count) {
  require(n >= 0 && count >= 0);
  requireLeading(lda, n);
  if (n == 0 || count == 0) return;
  Lu lu(call.type, call.entry.name);
  Batch batch(call, count);
  a = batch.matrices(a, {n, n, lda}, Access::InOut);
  pivots = batch.out(pivots, {n * count}), infos = batch.out(infos, {count});
  batch.forEach([=](int64_t i) {
    int info = lu.factor(n, n, a[i], lda, pivots ? pivots + i * n : nullptr);
    if (infos) infos[i] = info;
  });
}

void getrsBatched(Call& call, cublasOperation_t trans, int64_t n, int64_t nrhs,
                  const void* const* a, int64_t lda, const int* pivots, void* const* b, int64_t ldb,
                  int* info, int64_t count) {
  char letter = letterOf(trans);
  require(n >= 0, "n"), require(nrhs >= 0, "nrhs");
  requireLeading(lda, n, "lda"), requireLeading(ldb, n, "ldb");
  require(info), require(count >= 0, "count");
  if (n == 0 || nrhs == 0 || count == 0) return;
  Lu lu(call.type, call.entry.name);
  Batch batch(call, count);
  a = batch.matrices(a, {n, n, lda}, Access::In),
  b = batch.matrices(b, {n, nrhs, ldb}, Access::InOut);
  pivots = batch.in(pivots, {n * count});
  batch.forEach([=, name = call.entry.name](int64_t i) {
    if (!lu.solve(letter, n, nrhs, a[i], lda, pivots ? pivots + i * n : nullptr, b[i], ldb))
      fail(cudaErrorIllegalAddress, std::string(name) + " was given a pivot that names no row");
  });
}

void getriBatched(Call& call, int64_t n, const void* const* a, int64_t lda, const int* pivots,
                  void* const* c, int64_t ldc, int* infos, int64_t count) {
  invert(call, n, a, lda, true, pivots, c, ldc, infos, count);
}

void matinvBatched(Call& call, int64_t n, const void* const* a, int64_t lda, void* const* c,
                   int64_t ldc, int* infos, int64_t count) {
  require(n <= kLargestDirectInverse);
  invert(call, n, a, lda, false, nullptr, c, ldc, infos, count);
}

void geqrfBatched(Call& call, int64_t m, int64_t n, void* const* a, int64_t lda, void* const* tau,
                  int* info, int64_t count) {
  require(m >= 0, "m"), require(n >= 0, "n"), requireLeading(lda, m, "lda");
  require(info), require(count >= 0, "count");
  if (m == 0 || n == 0 || count == 0) return;
  Fortran geqrf(call.type, "geqrf", call.entry.name);
  Batch batch(call, count);
  a = batch.matrices(a, {m, n, lda}, Access::InOut),
  tau = batch.matrices(tau, {std::min(m, n)}, Access::Out);
  batch.forEach([=](int64_t i) { geqrf.withWork({m, n, a[i], lda, tau[i]}); });
}

void gelsBatched(Call& call, cublasOperation_t trans, int64_t m, int64_t n, int64_t nrhs,
                 void* const* a, int64_t lda, void* const* c, int64_t ldc, int* info, int* infos,
                 int64_t count) {
  char letter = letterOf(trans);
  require(m >= 0, "m"), require(n >= 0, "n"), require(nrhs >= 0, "nrhs");
  requireLeading(lda, m, "lda"), requireLeading(ldc, m, "ldc");
  require(info), require(count >= 0, "count");
  supported(letter == 'N' && m >= n);
  if (n == 0 || nrhs == 0 || count == 0) return;
  Fortran gels(call.type, "gels", call.entry.name);
  Batch batch(call, count);
  a = batch.matrices(a, {m, n, lda}, Access::InOut),
  c = batch.matrices(c, {m, nrhs, ldc}, Access::InOut);
  infos = batch.out(infos, {count});
  batch.forEach([=](int64_t i) {
    int found = gels.withWork({letter, m, n, nrhs, a[i], lda, c[i], ldc});
    if (infos) infos[i] = found;
  });
}

}  // namespace anywarp::blas
