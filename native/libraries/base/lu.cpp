#include "base/lu.h"

#include <algorithm>

namespace anywarp::library {
namespace {

// Empty if LAPACK would follow one of them out of the matrix.
std::vector<int> usablePivots(const int* pivots, int n) {
  std::vector<int> rows(n);
  for (int i = 0; i < n; i++) {
    rows[i] = pivots ? pivots[i] : i + 1;
    if (rows[i] < 1 || rows[i] > n) return {};
  }
  return rows;
}

}  // namespace

Lu::Lu(cudaDataType type, const std::string& caller)
    : type_(type),
      getrf_(type, "getrf", caller),
      getrs_(type, "getrs", caller),
      getri_(type, "getri", caller),
      trsm_(type, "trsm", caller),
      gemm_(type, "gemm", caller) {}

int Lu::factor(int m, int n, void* a, int lda, int* pivots) const {
  if (m == 0 || n == 0) return 0;
  if (pivots) return getrf_.withInfo({m, n, a, lda, pivots});
  int half = std::max(std::min(m, n) / 2, 1);
  auto at = [&](int row, int column) { return elementOf(a, type_, row, column, lda); };
  Argument one(type_, 1), minusOne(type_, -1);
  int info = half > 1
                 ? factor(half, half, a, lda, nullptr)
                 : valueAt(a, type_) == 0 && valueAt(at(1, 0) - bytesOf(realOf(type_)), type_) == 0;
  if (info) return info;
  trsm_({'R', 'U', 'N', 'N', m - half, half, one, a, lda, at(half, 0), lda});
  trsm_({'L', 'L', 'N', 'U', half, n - half, one, a, lda, at(0, half), lda});
  gemm_({'N', 'N', m - half, n - half, half, minusOne, at(half, 0), lda, at(0, half), lda, one,
         at(half, half), lda});
  info = factor(m - half, n - half, at(half, half), lda, nullptr);
  return info ? info + half : 0;
}

int Lu::invert(int n, void* a, int lda, const int* pivots) const {
  std::vector<int> rows = usablePivots(pivots, n);
  if (rows.empty()) return n ? -1 : 0;
  return getri_.withWork({n, a, lda, rows.data()});
}

bool Lu::solve(char trans, int n, int nrhs, const void* a, int lda, const int* pivots, void* b,
               int ldb) const {
  if (n == 0 || nrhs == 0) return true;
  std::vector<int> rows = usablePivots(pivots, n);
  if (!rows.empty()) getrs_.withInfo({trans, n, nrhs, a, lda, rows.data(), b, ldb});
  return !rows.empty();
}

}  // namespace anywarp::library
