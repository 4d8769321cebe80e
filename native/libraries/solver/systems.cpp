// Cholesky, LU and QR, and the systems that they solve.
#include "base/lu.h"
#include "solver/task.h"

namespace anywarp::solver {

static size_t pivotBytes(const Call& call) {
  return call.entry.isWide ? sizeof(int64_t) : sizeof(int);
}

// And potri.
void potrf(Call& call, Fill uplo, int64_t n, void* a, int64_t lda, int* info) {
  char half = letterOf(uplo);
  Task task(call, {{n, "n"}});
  a = task.matrix(a, n, n, lda, "A");
  task.run(info,
           [=, f = task.routine(call.entry.routine)] { return f.withInfo({half, n, a, lda}); });
}

void potrs(Call& call, Fill uplo, int64_t n, int64_t nrhs, const void* a, int64_t lda, void* b,
           int64_t ldb, int* info) {
  char half = letterOf(uplo);
  Task task(call, {{n, "n"}, {nrhs, "nrhs"}});
  a = task.matrix(a, n, n, lda, "A", Access::In), b = task.matrix(b, n, nrhs, ldb, "B");
  task.run(info,
           [=, f = task.routine("potrs")] { return f.withInfo({half, n, nrhs, a, lda, b, ldb}); });
}

void potrfBatched(Call& call, Fill uplo, int64_t n, void** matrices, int64_t lda, int* infos,
                  int64_t count) {
  char half = letterOf(uplo);
  Task task(call, {{n, "n"}, {count, "count"}});
  auto a = task.matrices(matrices, count, n, n, lda, "A");
  task.run(infos, count, [=, f = task.routine("potrf")](int64_t i) {
    return n ? f.withInfo({half, n, a[i], lda}) : 0;
  });
}

void potrsBatched(Call& call, Fill uplo, int64_t n, int64_t nrhs, void** factors, int64_t lda,
                  void** sides, int64_t ldb, int* info, int64_t count) {
  char half = letterOf(uplo);
  Task task(call, {{n, "n"}, {nrhs, "nrhs"}, {count, "count"}});
  auto a = task.matrices(factors, count, n, n, lda, "A", Access::In),
       b = task.matrices(sides, count, n, nrhs, ldb, "B");
  task.run(info, [=, f = task.routine("potrs")] {
    for (int64_t i = 0; n && i < count; i++) f.withInfo({half, n, nrhs, a[i], lda, b[i], ldb});
    return 0;
  });
}

void getrf(Call& call, int64_t m, int64_t n, void* a, int64_t lda, void* pivots, int* info) {
  Task task(call, {{m, "m"}, {n, "n"}});
  a = task.matrix(a, m, n, lda, "A");
  if (pivots) pivots = task.array(pivots, std::min(m, n), pivotBytes(call), "pivots", Access::Out);
  task.run(info, [=, lu = Lu(call.type, call.entry.name), isWide = call.entry.isWide] {
    if (!isWide || !pivots) return lu.factor(m, n, a, lda, static_cast<int*>(pivots));
    std::vector<int> rows(std::min(m, n));
    int found = lu.factor(m, n, a, lda, rows.data());
    std::copy(rows.begin(), rows.end(), static_cast<int64_t*>(pivots));
    return found;
  });
}

void getrs(Call& call, Op trans, int64_t n, int64_t nrhs, const void* a, int64_t lda,
           const void* pivots, void* b, int64_t ldb, int* info) {
  char operation = letterOf(trans);
  Task task(call, {{n, "n"}, {nrhs, "nrhs"}});
  a = task.matrix(a, n, n, lda, "A", Access::In), b = task.matrix(b, n, nrhs, ldb, "B");
  if (pivots) pivots = task.array(pivots, n, pivotBytes(call), "pivots", Access::In);
  task.run(info, [=, lu = Lu(call.type, call.entry.name), &entry = call.entry] {
    auto* wide = entry.isWide ? static_cast<const int64_t*>(pivots) : nullptr;
    std::vector<int> narrowed(wide, wide ? wide + n : nullptr);
    auto* rows = wide ? narrowed.data() : static_cast<const int*>(pivots);
    return lu.solve(operation, n, nrhs, a, lda, rows, b, ldb) ? 0 : -entry.positionOf("pivots");
  });
}

// With one precision there is nothing to refine, and `a` is left as it was.
void gesv(Call& call, int64_t n, int64_t nrhs, void* a, int64_t lda, int* pivots, void* b,
          int64_t ldb, void* x, int64_t ldx, int* iterations, int* info) {
  Task task(call, {{n, "n"}, {nrhs, "nrhs"}});
  a = task.matrix(a, n, n, lda, "A", Access::In), b = task.matrix(b, n, nrhs, ldb, "B", Access::In);
  x = task.matrix(x, n, nrhs, ldx, "X", Access::Out);
  void* rows = task.array(pivots, n, sizeof(int), "pivots", Access::Out);
  given(iterations) = 0;
  task.run(info, [=, copy = task.routine("lacpy"), f = task.routine("gesv"), type = call.type] {
    Spare factors(type, n, n);
    copy({'A', n, n, a, lda, factors.start(), factors.leading});
    copy({'A', n, nrhs, b, ldb, x, ldx});
    return f.withInfo({n, nrhs, factors.start(), factors.leading, rows, x, ldx});
  });
}

void gels(Call& call, int64_t m, int64_t n, int64_t nrhs, void* a, int64_t lda, void* b,
          int64_t ldb, void* x, int64_t ldx, int* iterations, int* info) {
  Task task(call, {{m, "m"}, {n, "n"}, {nrhs, "nrhs"}});
  require(n <= m, "n");
  a = task.matrix(a, m, n, lda, "A", Access::In), b = task.matrix(b, m, nrhs, ldb, "B", Access::In);
  x = task.matrix(x, n, nrhs, ldx, "X", Access::Out);
  given(iterations) = 0;
  task.run(info, [=, copy = task.routine("lacpy"), f = task.routine("gels"), type = call.type] {
    Spare factors(type, m, n), sides(type, m, nrhs);
    copy({'A', m, n, a, lda, factors.start(), factors.leading});
    copy({'A', m, nrhs, b, ldb, sides.start(), sides.leading});
    int found = f.withWork(
        {'N', m, n, nrhs, factors.start(), factors.leading, sides.start(), sides.leading});
    copy({'A', n, nrhs, sides.start(), sides.leading, x, ldx});
    return found;
  });
}

void sytrf(Call& call, Fill uplo, int64_t n, void* a, int64_t lda, int* pivots, int* info) {
  char half = letterOf(uplo);
  Task task(call, {{n, "n"}});
  a = task.matrix(a, n, n, lda, "A");
  if (n && !pivots) refuse(std::string(call.entry.name) + " without pivoting");
  void* rows = task.array(pivots, n, sizeof(int), "pivots", Access::Out);
  task.run(info, [=, f = task.routine("sytrf")] { return f.withWork({half, n, a, lda, rows}); });
}

void trtri(Call& call, Fill uplo, cublasDiagType_t diag, int64_t n, void* a, int64_t lda,
           int* info) {
  char half = letterOf(uplo), unit = letterOf(diag);
  Task task(call, {{n, "n"}});
  a = task.matrix(a, n, n, lda, "A");
  task.run(info, [=, f = task.routine("trtri")] { return f.withInfo({half, unit, n, a, lda}); });
}

void geqrf(Call& call, int64_t m, int64_t n, void* a, int64_t lda, void* tau, int* info) {
  Task task(call, {{m, "m"}, {n, "n"}});
  a = task.matrix(a, m, n, lda, "A"), tau = task.elements(tau, std::min(m, n), "tau", Access::Out);
  task.run(info, [=, f = task.routine("geqrf")] { return f.withWork({m, n, a, lda, tau}); });
}

void ormqr(Call& call, cublasSideMode_t side, Op trans, int64_t m, int64_t n, int64_t k,
           const void* a, int64_t lda, const void* tau, void* c, int64_t ldc, int* info) {
  char hand = letterOf(side), operation = letterOf(trans);
  if (operation == 'C' && !isComplex(call.type)) operation = 'T';
  require(operation != 'T' || !isComplex(call.type), "trans");
  Task task(call, {{m, "m"}, {n, "n"}, {k, "k"}});
  int64_t order = hand == 'L' ? m : n;
  require(k <= order, "k");
  a = task.matrix(a, order, k, lda, "A", Access::In),
  tau = task.elements(tau, k, "tau", Access::In);
  c = task.matrix(c, m, n, ldc, "C");
  task.run(info, [=, copy = task.routine("lacpy"), f = task.routine("ormqr"), type = call.type] {
    // LAPACK changes the reflectors for a while, and another stream may be reading them.
    Spare own(type, order, k);
    copy({'A', order, k, a, lda, own.start(), own.leading});
    return f.withWork({hand, operation, m, n, k, own.start(), own.leading, tau, c, ldc});
  });
}

void orgqr(Call& call, int64_t m, int64_t n, int64_t k, void* a, int64_t lda, const void* tau,
           int* info) {
  Task task(call, {{m, "m"}, {n, "n"}, {k, "k"}});
  require(n <= m, "n"), require(k <= n, "k");
  a = task.matrix(a, m, n, lda, "A"), tau = task.elements(tau, k, "tau", Access::In);
  task.run(info, [=, f = task.routine("orgqr")] { return f.withWork({m, n, k, a, lda, tau}); });
}

}  // namespace anywarp::solver
