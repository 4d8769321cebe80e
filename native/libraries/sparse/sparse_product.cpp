// SpGEMM, by Gustavson's algorithm on the host.
#include <algorithm>

#include "sparse/call.h"

using namespace anywarp::sparse;

namespace {

// The product, from when its size is known until the program has arrays for it.
struct Result {
  std::vector<int64_t> starts, columns;
  std::vector<char> values;
};

template <class T>
void multiply(const Sparse& a, const Sparse& b, T alpha, Result& result) {
  RowIndex left(a), right(b);
  std::vector<T> sums(b.columns), values;
  std::vector<int64_t> lastRow(b.columns, -1);
  result = {{0}, {}, {}};
  for (int64_t row = 0; row < a.rows; row++) {
    for (int64_t i = left.starts[row]; i < left.starts[row + 1]; i++) {
      int64_t inner = left.items[i].column;
      T factor = a.get<T>(left.items[i].entry);
      for (int64_t j = right.starts[inner]; j < right.starts[inner + 1]; j++) {
        auto [column, entry] = right.items[j];
        if (lastRow[column] != row)
          lastRow[column] = row, sums[column] = T(), result.columns.push_back(column);
        sums[column] = sums[column] + factor * b.get<T>(entry);
      }
    }
    std::sort(result.columns.begin() + result.starts.back(), result.columns.end());
    for (size_t i = result.starts.back(); i < result.columns.size(); i++)
      values.push_back(alpha * sums[result.columns[i]]);
    result.starts.push_back(result.columns.size());
  }
  result.values.assign((char*)values.data(), (char*)(values.data() + values.size()));
}

Result& checked(ANYWARP_SPGEMM) {
  requireSupported(!opA && !opB);
  require(alpha && beta);
  require(of(a).rows == of(c).rows && of(a).columns == of(b).rows &&
          of(b).columns == of(c).columns);
  for (const Sparse* each : {&of(a), &of(b), &of(c)})
    requireSupported(each->format() == CUSPARSE_FORMAT_CSR && each->values.type == compute);
  requireTypes(compute, {}, compute);
  return *Handles<Result>::find(state);
}

}  // namespace

#define ANYWARP_CHECKED checked(handle, opA, opB, alpha, a, b, beta, c, compute, algorithm, state)

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* state) {
  return guarded([&] { create<Result>(state); });
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state) {
  return guarded([&] { Handles<Result>::find(state, true); });
}

cusparseStatus_t cusparseSpGEMM_workEstimation(ANYWARP_SPGEMM, size_t* bytes, void* buffer) {
  return perform(__func__, handle, [&](Call&) {
    ANYWARP_CHECKED;
    if (!buffer) given(bytes) = kBufferBytes;
  });
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(ANYWARP_SPGEMM, float, size_t* bytes, void* buffer,
                                               size_t* computeBytes) {
  return perform(__func__, handle, [&](Call&) {
    ANYWARP_CHECKED, given(buffer ? computeBytes : bytes) = kBufferBytes;
  });
}

cusparseStatus_t cusparseSpGEMM_compute(ANYWARP_SPGEMM, size_t* bytes, void* buffer) {
  return perform(__func__, handle, [&](Call& call) {
    Result& result = ANYWARP_CHECKED;
    if (!buffer) return void(given(bytes) = kBufferBytes);
    requireArrays(of(a)), requireArrays(of(b));
    HostWork host(call);
    Sparse left = host(of(a)), right = host(of(b));
    Scalar factor = host(call.scalar(alpha, compute), compute);
    host.runAndWait([&] {
      withType(compute,
               [&](auto zero) { multiply(left, right, factor.get<decltype(zero)>(), result); });
    });
    if (!of(c).lines.isWide && result.columns.size() >= INT32_MAX)
      throw CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    of(c).count = result.columns.size();
  });
}

cusparseStatus_t cusparseSpGEMM_copy(ANYWARP_SPGEMM) {
  return perform(__func__, handle, [&](Call& call) {
    const Result& result = ANYWARP_CHECKED;
    require(int64_t(result.starts.size()) == of(c).rows + 1 && of(c).lines.data &&
            int64_t(result.columns.size()) == of(c).count &&
            result.values.size() == of(c).count * anywarp::library::bytesOf(compute));
    requireArrays(of(c));
    HostWork host(call);
    // With a beta, c must already have the product's pattern.
    Sparse to = host(of(c), Access::InOut, Access::Out);
    Scalar kept = host(call.scalar(beta, compute), compute);
    host.runAndWait([&] {
      for (int64_t row = 0; row <= to.rows; row++) to.lines.set(row, result.starts[row]);
      for (int64_t i = 0; i < to.count; i++) to.places.set(i, result.columns[i]);
      withType(compute, [&](auto zero) {
        using T = decltype(zero);
        for (int64_t i = 0; i < to.count; i++)
          to.values.update(i, reinterpret_cast<const T*>(result.values.data())[i], kept.get<T>());
      });
    });
  });
}
