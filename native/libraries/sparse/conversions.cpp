// Between dense and sparse arrays, on the host.
#include <numeric>

#include "sparse/call.h"

using namespace anywarp::sparse;
using anywarp::library::bytesOf;

namespace {

void copy(const Values& from, int64_t i, const Values& to, int64_t j) {
  memcpy(to.from(j).data, from.from(i).data, bytesOf(from.type));
}

void requireAlike(const Sparse& a, const Dense& b) {
  require(a.rows == b.rows && a.columns == b.columns);
  requireSupported(a.values.type == b.values.type && a.batch == 1 && b.batch == 1);
}

void scatter(const Sparse& a, const Dense& b) {
  forEachEntry(a, [&](int64_t row, int64_t column, int64_t entry) {
    copy(a.values, entry, b.values, b.at(row, column));
  });
}

// Calls `visit(row, column)` in the order of storage, so that those of any one line ascend.
void forEachNonzero(const Dense& a, const std::function<void(int64_t, int64_t)>& visit) {
  int64_t lines = a.isRowMajor ? a.rows : a.columns, length = a.isRowMajor ? a.columns : a.rows;
  withType(a.values.type, [&](auto zero) {
    const Values values = a.values;
    for (int64_t line = 0, start = 0; line < lines; line++, start += a.leading)
      for (int64_t i = 0; i < length; i++)
        if (!(values.get<decltype(zero)>(start + i) == zero))
          a.isRowMajor ? visit(line, i) : visit(i, line);
  });
}

// Where each line of non-zeros starts, and then their number.
std::vector<int64_t> startsOf(const Dense& a, bool isByColumn) {
  std::vector<int64_t> starts((isByColumn ? a.columns : a.rows) + 1);
  forEachNonzero(a,
                 [&](int64_t row, int64_t column) { starts[(isByColumn ? column : row) + 1]++; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

void compress(const Dense& a, const Sparse& b) {
  std::vector<int64_t> next = startsOf(a, b.isByColumn);
  if (next.back() != b.count)
    anywarp::library::fail(cudaErrorIllegalAddress,
                           "cusparseDenseToSparse_convert found " + std::to_string(next.back()) +
                               " non-zeros, but has room for " + std::to_string(b.count));
  for (size_t line = 0; b.isCompressed && line < next.size(); line++) b.lines.set(line, next[line]);
  forEachNonzero(a, [&](int64_t row, int64_t column) {
    int64_t entry = next[b.isByColumn ? column : row]++;
    if (!b.isCompressed) b.lines.set(entry, row);
    b.places.set(entry, b.isByColumn ? row : column);
    copy(a.values, a.at(row, column), b.values, entry);
  });
}

void countNonzeros(const Call& call, cusparseDirection_t direction, Dense a, int* counts,
                   int* total) {
  require(unsigned(direction) <= CUSPARSE_DIRECTION_COLUMN && total);
  require(a.rows >= 0 && a.columns >= 0 && a.leading >= a.rows), requireArrays(a);
  int64_t lines = direction ? a.columns : a.rows;
  require(counts || !lines);
  HostWork host(call);
  a = host(a, Access::In), counts = host.out(counts, {lines});
  std::vector<int64_t> starts;
  host.runAndWait([&] {
    starts = startsOf(a, direction);
    for (int64_t line = 0; line < lines; line++) counts[line] = starts[line + 1] - starts[line];
  });
  call.giveBack(total, starts.back());
}

void requireVectors(const Sparse& x, const Dense& y) {
  requireAlike(x, y), requireArrays(y);
  require(!x.count || (x.places.data && x.values.data));
}

}  // namespace

cusparseStatus_t cusparseSparseToDense_bufferSize(ANYWARP_TO_DENSE, size_t* bytes) {
  return perform(__func__, handle,
                 [&](Call&) { requireAlike(of(a), of(b)), given(bytes) = kBufferBytes; });
}

cusparseStatus_t cusparseSparseToDense(ANYWARP_TO_DENSE, void*) {
  return perform(__func__, handle, [&](Call& call) {
    requireAlike(of(a), of(b)), requireArrays(of(a)), requireArrays(of(b));
    if (!of(b).rows || !of(b).columns) return;
    HostWork host(call);
    host.run([from = host(of(a)), to = host(of(b), Access::Out)] {
      size_t bytes = (to.isRowMajor ? to.columns : to.rows) * bytesOf(to.values.type);
      for (int64_t line = 0; line < (to.isRowMajor ? to.rows : to.columns); line++)
        memset(to.values.from(line * to.leading).data, 0, bytes);
      scatter(from, to);
    });
  });
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(ANYWARP_TO_SPARSE, size_t* bytes) {
  return perform(__func__, handle,
                 [&](Call&) { requireAlike(of(b), of(a)), given(bytes) = kBufferBytes; });
}

cusparseStatus_t cusparseDenseToSparse_analysis(ANYWARP_TO_SPARSE, void*) {
  return perform(__func__, handle, [&](Call& call) {
    Sparse& to = of(b);
    requireAlike(to, of(a)), requireArrays(of(a));
    HostWork host(call);
    Dense from = host(of(a), Access::In);
    Indices offsets = host(to.lines, to.isCompressed ? to.lineCount() + 1 : 0, Access::Out);
    std::vector<int64_t> starts;
    host.runAndWait([&] {
      starts = startsOf(from, to.isByColumn);
      for (size_t line = 0; to.isCompressed && offsets.data && line < starts.size(); line++)
        offsets.set(line, starts[line]);
    });
    if (!to.lines.isWide && starts.back() >= INT32_MAX)
      throw CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    to.count = starts.back();
  });
}

cusparseStatus_t cusparseDenseToSparse_convert(ANYWARP_TO_SPARSE, void*) {
  return perform(__func__, handle, [&](Call& call) {
    requireAlike(of(b), of(a)), requireArrays(of(a)), requireArrays(of(b));
    require(!of(b).isCompressed || of(b).lines.data);
    HostWork host(call);
    host.run([from = host(of(a), Access::In), to = host(of(b), Access::Out, Access::Out)] {
      compress(from, to);
    });
  });
}

#define ANYWARP_DEFINE(letter, T, type)                                                      \
  cusparseStatus_t cusparse##letter##nnz(ANYWARP_NNZ(T)) {                                   \
    return perform(__func__, handle, [&](Call& call) {                                       \
      of(a);                                                                                 \
      countNonzeros(call, direction, {rows, columns, leading, false, {(void*)values, type}}, \
                    counts, total);                                                          \
    });                                                                                      \
  }
ANYWARP_SPARSE_LETTERS(ANYWARP_DEFINE)
#undef ANYWARP_DEFINE

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y) {
  return perform(__func__, handle, [&](Call& call) {
    requireVectors(of(x), of(y));
    HostWork host(call);
    host.run([from = host(of(x)), to = host(of(y), Access::InOut)] { scatter(from, to); });
  });
}

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x) {
  return perform(__func__, handle, [&](Call& call) {
    requireVectors(of(x), of(y));
    HostWork host(call);
    host.run([from = host(of(y), Access::In), to = host(of(x), Access::Out)] {
      forEachEntry(to,
                   [&](int64_t row, int64_t, int64_t i) { copy(from.values, row, to.values, i); });
    });
  });
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha,
                               cusparseConstSpVecDescr_t x, const void* beta,
                               cusparseDnVecDescr_t y) {
  return perform(__func__, handle, [&](Call& call) {
    requireVectors(of(x), of(y));
    cudaDataType compute = widened(of(y).values.type);
    HostWork host(call);
    Scalar a = host(call.scalar(alpha, compute), compute);
    Scalar b = host(call.scalar(beta, compute), compute);
    host.run([=, from = host(of(x)), to = host(of(y), Access::InOut)] {
      withType(compute, [&](auto zero) {
        using T = decltype(zero);
        for (int64_t row = 0; row < to.rows; row++) to.values.update(row, zero, b.get<T>());
        forEachEntry(from, [&](int64_t row, int64_t, int64_t i) {
          to.values.set(row, to.values.get<T>(row) + a.get<T>() * from.get<T>(i));
        });
      });
    });
  });
}
