// What cuSPARSE's functions share: their objects, their checks, and working on the host.
#pragma once

#include <vector>

#include "base/entry.h"
#include "base/host_call.h"
#include "sparse/arrays.h"

namespace anywarp::sparse {

using library::Access;
using library::given;
using library::Handles;
using library::require;

struct Context {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;
};

// The older functions' description of a matrix.
struct MatrixTraits {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

// A vector is a matrix of one column. A sparse one has no `lines`.
struct DenseVector : Dense {};
struct SparseVector : Sparse {};

template <class State, class Handle>
void create(Handle* handle, const State& state = {}) {
  Handle& result = given(handle);
  result = static_cast<Handle>(Handles<State>::add());
  *Handles<State>::find(result) = state;
}

inline Dense& of(cusparseConstDnMatDescr_t a) { return *Handles<Dense>::find(a); }
inline Dense& of(cusparseConstDnVecDescr_t x) { return *Handles<DenseVector>::find(x); }
inline Sparse& of(cusparseConstSpMatDescr_t a) { return *Handles<Sparse>::find(a); }
inline Sparse& of(cusparseConstSpVecDescr_t x) { return *Handles<SparseVector>::find(x); }
inline MatrixTraits& of(cusparseMatDescr_t a) { return *Handles<MatrixTraits>::find(a); }

struct Call : Context {
  const char* name;

  Scalar scalar(const void* value, cudaDataType type) const;
  // To where the pointer mode says.
  void giveBack(int* result, int value) const;
};

cusparseStatus_t statusOfCurrentException() noexcept;

template <class Body>
cusparseStatus_t guarded(Body body) {
  try {
    return body(), CUSPARSE_STATUS_SUCCESS;
  } catch (...) {
    return statusOfCurrentException();
  }
}

cusparseStatus_t perform(const char* name, cusparseHandle_t handle,
                         library::Callback<void, Call> body);

// The routines allocate for themselves. Some programs take an empty buffer for a failure.
constexpr size_t kBufferBytes = 16;

inline void requireSupported(bool holds) {
  if (!holds) throw CUSPARSE_STATUS_NOT_SUPPORTED;
}
int baseOf(cusparseIndexBase_t base);
// Checks that Values::get can read each of these for `compute`.
void requireTypes(cudaDataType compute, std::initializer_list<cudaDataType> read,
                  cudaDataType written);
void requireArrays(const Dense& a);
void requireArrays(const Sparse& a);
// The type in which elements can be moved without loss.
cudaDataType widened(cudaDataType type);
// The older functions' arrays.
Sparse compressedRows(int rows, int columns, int count, const int* offsets, const int* indices,
                      Values values, cusparseIndexBase_t base);

// The same arrays, where host code can reach them.
class HostWork : public library::HostCall {
 public:
  explicit HostWork(const Call& call) : HostCall(call.stream, call.name), stream_(call.stream) {}

  Indices operator()(Indices indices, int64_t count, Access access);
  Dense operator()(Dense a, Access access);
  Sparse operator()(Sparse a, Access values = Access::In, Access structure = Access::In);
  Scalar operator()(Scalar scalar, cudaDataType type);

  // For work whose result the caller needs. It may refer to the caller's variables.
  void runAndWait(std::function<void()> work);

 private:
  cudaStream_t stream_;
};

// On the host, an index outside the matrix is the device's fault, as it would be in a kernel.
[[noreturn]] void failOnIndex(const char* what, int64_t value);

inline int64_t checkedIndex(int64_t index, int64_t size) {
  if (uint64_t(index) >= uint64_t(size)) failOnIndex("index", index);
  return index;
}

struct Range {
  int64_t first, end;
};

inline Range entriesOf(const Sparse& a, int64_t line) {
  Range range = {a.lines[line], a.lines[line + 1]};
  if (range.first < 0) failOnIndex("offset", range.first);
  if (range.end < range.first || range.end > a.count) failOnIndex("offset", range.end);
  return range;
}

// Calls `visit(row, column, entry)` in the order of storage.
template <class Visit>
void forEachEntry(const Sparse& a, Visit visit) {
  if (!a.count) return;
  for (int64_t i = 0; i < (a.isCompressed ? a.lineCount() : a.count); i++) {
    int64_t line = a.isCompressed ? i : a.lines.data ? checkedIndex(a.lines[i], a.lineCount()) : 0;
    auto [first, end] = a.isCompressed ? entriesOf(a, i) : Range{i, i + 1};
    for (int64_t entry = first; entry < end; entry++) {
      int64_t place = checkedIndex(a.places[entry], a.lineLength());
      visit(a.isByColumn ? place : line, a.isByColumn ? line : place, entry);
    }
  }
}

// A matrix's entries, gathered by row.
struct RowIndex {
  struct Item {
    int64_t column, entry;
  };

  explicit RowIndex(const Sparse& a);

  std::vector<int64_t> starts;
  std::vector<Item> items;
};

}  // namespace anywarp::sparse
