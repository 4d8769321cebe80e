// Sorting entries, and moving them between sparse formats, on the host.
#include <algorithm>
#include <array>
#include <numeric>

#include "sparse/call.h"

using namespace anywarp::sparse;
using anywarp::library::bytesOf;

namespace {

// Sorts entries by (first, second), and moves all three arrays alike. Any but `second` may be null.
void sortEntries(int* first, int* second, int* order, Range range) {
  std::vector<std::array<int, 4>> keyed;
  for (int64_t i = range.first; i < range.end; i++)
    keyed.push_back({first ? first[i] : 0, second[i], int(i), order ? order[i] : 0});
  std::sort(keyed.begin(), keyed.end());
  for (int64_t i = range.first; i < range.end; i++) {
    const auto& entry = keyed[i - range.first];
    if (first) first[i] = entry[0];
    second[i] = entry[1];
    if (order) order[i] = entry[3];
  }
}

void sortLines(const Call& call, int lines, int length, int count, cusparseMatDescr_t traits,
               const int* offsets, int* indices, int* order) {
  Sparse a = compressedRows(lines, length, count, offsets, indices, {}, of(traits).base);
  if (!count) return;
  HostWork host(call);
  a.lines = host(a.lines, lines + 1, Access::In);
  host.run([a, indices = host.inOut(indices, {count}), order = host.inOut(order, {count})] {
    for (int64_t line = 0; line < a.rows; line++)
      sortEntries(nullptr, indices, order, entriesOf(a, line));
  });
}

void sortCoordinates(const Call& call, int count, int* first, int* second, int* order) {
  require(count >= 0 && (!count || (first && second)));
  HostWork host(call);
  for (int** array : {&first, &second, &order}) *array = host.inOut(*array, {count});
  host.run([=] { sortEntries(first, second, order, {0, count}); });
}

}  // namespace

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(ANYWARP_CSR_TO_CSC, size_t* bytes) {
  return perform(__func__, handle, [&](Call&) {
    require(rows >= 0 && columns >= 0 && count >= 0), given(bytes) = kBufferBytes;
  });
}

cusparseStatus_t cusparseCsr2cscEx2(ANYWARP_CSR_TO_CSC, void*) {
  return perform(__func__, handle, [&](Call& call) {
    require(unsigned(action) <= CUSPARSE_ACTION_NUMERIC && newOffsets);
    require(!action || !count || (values && newValues));
    requireSupported(bytesOf(type));
    Sparse from = compressedRows(rows, columns, count, offsets, indices,
                                 {action ? (void*)values : nullptr, type}, base);
    Sparse to = compressedRows(columns, rows, count, newOffsets, newIndices,
                               {action ? newValues : nullptr, type}, base);
    HostWork host(call);
    host.run([from = host(from), to = host(to, Access::Out, Access::Out)] {
      RowIndex index(from.under(CUSPARSE_OPERATION_TRANSPOSE));
      for (int64_t line = 0; line <= to.rows; line++) to.lines.set(line, index.starts[line]);
      for (int64_t i = 0; i < to.count; i++) {
        to.places.set(i, index.items[i].column);
        if (to.values.data)
          memcpy(to.values.from(i).data, from.values.from(index.items[i].entry).data,
                 bytesOf(to.values.type));
      }
    });
  });
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rowIndices, int count,
                                  int rows, int* offsets, cusparseIndexBase_t base) {
  return perform(__func__, handle, [&](Call& call) {
    require(count >= 0 && rows >= 0 && offsets && (rowIndices || !count)), baseOf(base);
    HostWork host(call);
    host.run([=, from = host.in(rowIndices, {count}), to = host.out(offsets, {rows + 1ll})] {
      std::fill_n(to, rows + 1ll, 0);
      for (int i = 0; i < count; i++) to[checkedIndex(from[i] - base, rows) + 1]++;
      to[0] = base;
      std::partial_sum(to, to + rows + 1, to);
    });
  });
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int count, int rows,
                                  int* rowIndices, cusparseIndexBase_t base) {
  return perform(__func__, handle, [&](Call& call) {
    Sparse a = compressedRows(rows, 0, count, offsets, rowIndices, {}, base);
    if (!count) return;
    HostWork host(call);
    a.lines = host(a.lines, rows + 1ll, Access::In), a.places = host(a.places, count, Access::Out);
    host.run([a] {
      for (int64_t row = 0; row < a.rows; row++)
        for (auto [i, end] = entriesOf(a, row); i < end; i++) a.places.set(i, row);
    });
  });
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int count, int* order) {
  return perform(__func__, handle, [&](Call& call) {
    require(count >= 0 && (order || !count));
    HostWork host(call);
    host.run([count, to = host.out(order, {count})] { std::iota(to, to + count, 0); });
  });
}

#define ANYWARP_SORT_SIZE(name)                                                       \
  cusparseStatus_t name(ANYWARP_SPARSE_SORT, const int*, const int*, size_t* bytes) { \
    return perform(__func__, handle, [&](Call&) {                                     \
      require(rows >= 0 && columns >= 0 && count >= 0), given(bytes) = kBufferBytes;  \
    });                                                                               \
  }
ANYWARP_SORT_SIZE(cusparseXcsrsort_bufferSizeExt)
ANYWARP_SORT_SIZE(cusparseXcscsort_bufferSizeExt)
ANYWARP_SORT_SIZE(cusparseXcoosort_bufferSizeExt)

cusparseStatus_t cusparseXcsrsort(ANYWARP_SPARSE_SORT, cusparseMatDescr_t a, const int* offsets,
                                  int* indices, int* order, void*) {
  return perform(__func__, handle, [&](Call& call) {
    sortLines(call, rows, columns, count, a, offsets, indices, order);
  });
}

cusparseStatus_t cusparseXcscsort(ANYWARP_SPARSE_SORT, cusparseMatDescr_t a, const int* offsets,
                                  int* indices, int* order, void*) {
  return perform(__func__, handle, [&](Call& call) {
    sortLines(call, columns, rows, count, a, offsets, indices, order);
  });
}

cusparseStatus_t cusparseXcoosortByRow(ANYWARP_SPARSE_SORT, int* rowIndices, int* columnIndices,
                                       int* order, void*) {
  return perform(__func__, handle, [&](Call& call) {
    require(rows >= 0 && columns >= 0);
    sortCoordinates(call, count, rowIndices, columnIndices, order);
  });
}

cusparseStatus_t cusparseXcoosortByColumn(ANYWARP_SPARSE_SORT, int* rowIndices, int* columnIndices,
                                          int* order, void*) {
  return perform(__func__, handle, [&](Call& call) {
    require(rows >= 0 && columns >= 0);
    sortCoordinates(call, count, columnIndices, rowIndices, order);
  });
}
