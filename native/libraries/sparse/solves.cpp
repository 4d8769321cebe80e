// Triangular solves and the incomplete LU factorisation, on the host.
#include "sparse/call.h"

using namespace anywarp::sparse;

namespace {

struct Analysis {
  bool isDone = false;
};

struct Pivot {
  int row = -1;  // The first whose diagonal is absent or zero, in the matrix's own base.
};

// Entries outside the triangle are ignored.
template <class T>
void substitute(const Sparse& a, T alpha, const Dense& b, const Dense& c) {
  RowIndex index(a);
  std::vector<T> x(a.rows);
  for (int64_t j = 0; j < c.columns; j++) {
    for (int64_t step = 0; step < a.rows; step++) {
      int64_t row = a.isUpper ? a.rows - 1 - step : step;
      T rest = alpha * b.get<T>(row, j), diagonal = T();
      for (int64_t i = index.starts[row]; i < index.starts[row + 1]; i++) {
        auto [column, entry] = index.items[i];
        if (column == row)
          diagonal = diagonal + a.get<T>(entry);
        else if ((column > row) == a.isUpper)
          rest = rest - a.get<T>(entry) * x[column];
      }
      x[row] = a.hasUnitDiagonal ? rest : rest / diagonal;
    }
    for (int64_t row = 0; row < a.rows; row++) c.values.set(c.at(row, j), x[row]);
  }
}

enum class Step { Size, Analyse, Solve };

void solve(const Call& call, Step step, const void* alpha, Sparse a, Dense b, Dense c,
           cudaDataType compute, const void* state) {
  Analysis& analysis = *Handles<Analysis>::find(state);
  require(a.rows == a.columns && a.rows == b.rows && b.rows == c.rows && b.columns == c.columns);
  requireSupported(a.batch == 1 && b.batch == 1 && c.batch == 1);
  requireTypes(compute, {a.values.type, b.values.type}, c.values.type);
  analysis.isDone |= step == Step::Analyse;
  if (step != Step::Solve) return;
  require(analysis.isDone);
  requireArrays(a), requireArrays(b), requireArrays(c);
  HostWork host(call);
  Scalar factor = host(call.scalar(alpha, compute), compute);
  a = host(a), b = host(b, Access::In), c = host(c, Access::Out);
  host.run([=] {
    withType(compute, [&](auto zero) { substitute(a, factor.get<decltype(zero)>(), b, c); });
  });
}

// Rows are sorted. Without `isNumeric` this only looks for a diagonal that is absent.
template <class T>
int factorise(const Sparse& a, bool isNumeric) {
  int firstZero = -1;
  std::vector<int64_t> diagonals(a.rows, -1), entryAt(a.rows, -1);
  T* values = static_cast<T*>(a.values.data);
  for (int64_t row = 0; row < a.rows; row++) {
    auto [first, end] = entriesOf(a, row);
    for (int64_t i = first; i < end; i++) entryAt[checkedIndex(a.places[i], a.rows)] = i;
    for (int64_t i = first; isNumeric && i < end && a.places[i] < row; i++) {
      int64_t pivot = diagonals[a.places[i]];
      if (pivot < 0) continue;
      values[i] = values[i] / values[pivot];
      for (int64_t j = pivot + 1; j < a.lines[a.places[i] + 1]; j++)
        if (int64_t target = entryAt[a.places[j]]; target >= first)
          values[target] = values[target] - values[i] * values[j];
    }
    if (entryAt[row] >= first) diagonals[row] = entryAt[row];
    bool isZero = diagonals[row] < 0 || (isNumeric && values[diagonals[row]] == T());
    if (isZero && firstZero < 0) firstZero = row + a.places.base;
  }
  return firstZero;
}

void incompleteLu(const Call& call, Step step, int rows, int count, cusparseMatDescr_t traits,
                  Values values, const int* offsets, const int* indices, csrilu02Info_t info) {
  std::shared_ptr<Pivot> pivot = Handles<Pivot>::find(info);
  if (of(traits).type != CUSPARSE_MATRIX_TYPE_GENERAL)
    throw CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  Sparse a = compressedRows(rows, rows, count, offsets, indices, values, of(traits).base);
  if (step == Step::Size || !rows) return;
  require(offsets), requireArrays(a);
  HostWork host(call);
  a = host(a, step == Step::Solve ? Access::InOut : Access::In);
  host.run([=] {
    withType(values.type,
             [&](auto zero) { pivot->row = factorise<decltype(zero)>(a, step == Step::Solve); });
  });
}

}  // namespace

#define ANYWARP_SOLVER(name, parameters, ...)                                                     \
  cusparseStatus_t name##_createDescr(name##Descr_t* state) {                                     \
    return guarded([&] { create<Analysis>(state); });                                             \
  }                                                                                               \
  cusparseStatus_t name##_destroyDescr(name##Descr_t state) {                                     \
    return guarded([&] { Handles<Analysis>::find(state, true); });                                \
  }                                                                                               \
  cusparseStatus_t name##_bufferSize(parameters, size_t* bytes) {                                 \
    return perform(__func__, handle, [&](Call& call) {                                            \
      solve(call, Step::Size, __VA_ARGS__, compute, state), given(bytes) = kBufferBytes;          \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t name##_analysis(parameters, void*) {                                           \
    return perform(__func__, handle,                                                              \
                   [&](Call& call) { solve(call, Step::Analyse, __VA_ARGS__, compute, state); }); \
  }                                                                                               \
  cusparseStatus_t name##_solve(parameters) {                                                     \
    return perform(__func__, handle,                                                              \
                   [&](Call& call) { solve(call, Step::Solve, __VA_ARGS__, compute, state); });   \
  }
ANYWARP_SOLVER(cusparseSpSV, ANYWARP_SPSV, alpha, of(a).under(opA), of(x), of(y))
ANYWARP_SOLVER(cusparseSpSM, ANYWARP_SPSM, alpha, of(a).under(opA), of(b).under(opB), of(c))

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) {
  return guarded([&] { create<Pivot>(info); });
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) {
  return guarded([&] { Handles<Pivot>::find(info, true); });
}

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int* position) {
  return perform(__func__, handle, [&](Call& call) {
    std::shared_ptr<Pivot> pivot = Handles<Pivot>::find(info);
    anywarp::library::check(cudaStreamSynchronize(call.stream));
    call.giveBack(&given(position), pivot->row);
    if (pivot->row >= 0) throw CUSPARSE_STATUS_ZERO_PIVOT;
  });
}

#define ANYWARP_ILU_STEP(step, type) \
  incompleteLu(call, step, rows, count, a, {(void*)values, type}, offsets, indices, info)
#define ANYWARP_DEFINE(letter, T, type)                                                           \
  cusparseStatus_t cusparse##letter##csrilu02_bufferSize(ANYWARP_ILU(T), int* bytes) {            \
    return perform(__func__, handle, [&](Call& call) {                                            \
      ANYWARP_ILU_STEP(Step::Size, type), given(bytes) = kBufferBytes;                            \
    });                                                                                           \
  }                                                                                               \
  cusparseStatus_t cusparse##letter##csrilu02_analysis(ANYWARP_ILU(const T),                      \
                                                       cusparseSolvePolicy_t, void*) {            \
    return perform(__func__, handle, [&](Call& call) { ANYWARP_ILU_STEP(Step::Analyse, type); }); \
  }                                                                                               \
  cusparseStatus_t cusparse##letter##csrilu02(ANYWARP_ILU(T), cusparseSolvePolicy_t, void*) {     \
    return perform(__func__, handle, [&](Call& call) { ANYWARP_ILU_STEP(Step::Solve, type); });   \
  }
ANYWARP_SPARSE_LETTERS(ANYWARP_DEFINE)
#undef ANYWARP_DEFINE
