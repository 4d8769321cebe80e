#include "sparse/call.h"

#include <numeric>

namespace anywarp::sparse {

using library::bytesOf;
using library::check;

Dense Dense::under(cusparseOperation_t operation) const {
  require(unsigned(operation) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  Dense result = *this;
  if (operation) std::swap(result.rows, result.columns), result.isRowMajor ^= true;
  result.isConjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return result;
}

Dense Dense::member(int index) const {
  Dense result = *this;
  if (batch > 1) result.values = values.from(index * batchStride), result.batch = 1;
  return result;
}

cusparseFormat_t Sparse::format() const {
  if (!isCompressed) return CUSPARSE_FORMAT_COO;
  return isByColumn ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
}

Sparse Sparse::under(cusparseOperation_t operation) const {
  require(unsigned(operation) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  Sparse result = *this;
  if (operation)
    std::swap(result.rows, result.columns), result.isByColumn ^= true, result.isUpper ^= true;
  result.isConjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return result;
}

Sparse Sparse::member(int index) const {
  Sparse result = *this;
  if (batch == 1) return result;
  result.lines = lines.from(index * lineStride), result.places = places.from(index * entryStride);
  result.values = values.from(index * entryStride), result.batch = 1;
  return result;
}

Scalar Call::scalar(const void* value, cudaDataType type) const {
  require(value);
  Scalar result = {pointerMode == CUSPARSE_POINTER_MODE_DEVICE ? value : nullptr, {}};
  if (!result.onDevice) memcpy(result.bytes, value, bytesOf(type));
  return result;
}

void Call::giveBack(int* result, int value) const {
  if (pointerMode == CUSPARSE_POINTER_MODE_HOST) return void(*result = value);
  check(cudaMemcpyAsync(result, &value, sizeof value, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

cusparseStatus_t statusOfCurrentException() noexcept {
  try {
    throw;
  } catch (cusparseStatus_t status) {
    return status;
  } catch (const library::BadArgument&) {
    return CUSPARSE_STATUS_INVALID_VALUE;
  } catch (const library::BadHandle&) {
    return CUSPARSE_STATUS_INVALID_VALUE;
  } catch (...) {
    cudaError_t code = library::codeOfCurrentException();
    if (code == cudaErrorNotSupported || code == cudaErrorStreamCaptureUnsupported)
      return CUSPARSE_STATUS_NOT_SUPPORTED;
    return code == cudaErrorMemoryAllocation ? CUSPARSE_STATUS_ALLOC_FAILED
                                             : CUSPARSE_STATUS_EXECUTION_FAILED;
  }
}

cusparseStatus_t perform(const char* name, cusparseHandle_t handle,
                         library::Callback<void, Call> body) {
  Call call = {{}, name};
  if (guarded([&] { static_cast<Context&>(call) = *Handles<Context>::find(handle); }))
    return CUSPARSE_STATUS_NOT_INITIALIZED;
  return guarded([&] { body(call); });
}

int baseOf(cusparseIndexBase_t base) {
  require(unsigned(base) <= CUSPARSE_INDEX_BASE_ONE);
  return base;
}

cudaDataType widened(cudaDataType type) {
  bool isNarrow = type == CUDA_R_16F || type == CUDA_R_16BF || type == CUDA_R_8I;
  return isNarrow ? CUDA_R_32F : type;
}

void requireTypes(cudaDataType compute, std::initializer_list<cudaDataType> read,
                  cudaDataType written) {
  if (!library::isPlain(compute))
    library::refuse("cuSPARSE's arithmetic in the cudaDataType " + std::to_string(compute));
  requireSupported(widened(written) == compute);
  for (cudaDataType type : read)
    requireSupported(widened(type) == compute || type == library::realOf(compute));
}

void requireArrays(const Dense& a) { require(a.values.data || !a.rows || !a.columns); }

void requireArrays(const Sparse& a) {
  require(!a.count || (a.lines.data && a.places.data && a.values.data));
}

Sparse compressedRows(int rows, int columns, int count, const int* offsets, const int* indices,
                      Values values, cusparseIndexBase_t base) {
  require(rows >= 0 && columns >= 0 && count >= 0 && (!count || (offsets && indices)));
  auto view = [&](const int* array) { return Indices{(void*)array, false, baseOf(base)}; };
  return {rows, columns, count, true, false, view(offsets), view(indices), values};
}

Indices HostWork::operator()(Indices indices, int64_t count, Access access) {
  indices.data = stage(indices.data, {count}, indices.bytes(), access);
  return indices;
}

Dense HostWork::operator()(Dense a, Access access) {
  library::Shape shape(a.isRowMajor ? a.columns : a.rows, a.isRowMajor ? a.rows : a.columns,
                       a.leading);
  a.values.data = stage(a.values.data, shape, bytesOf(a.values.type), access);
  return a;
}

Sparse HostWork::operator()(Sparse a, Access values, Access structure) {
  a.lines = (*this)(a.lines, a.isCompressed ? a.lineCount() + 1 : a.count, structure);
  a.places = (*this)(a.places, a.count, structure);
  a.values.data = stage(a.values.data, {a.count}, bytesOf(a.values.type), values);
  return a;
}

Scalar HostWork::operator()(Scalar scalar, cudaDataType type) {
  scalar.onDevice = stage(scalar.onDevice, {1}, bytesOf(type), Access::In);
  return scalar;
}

void HostWork::runAndWait(std::function<void()> work) {
  if (library::isCapturing(stream_))
    library::refuse("capturing a cuSPARSE function that gives the host a result");
  run(std::move(work));
  check(cudaStreamSynchronize(stream_));
}

void failOnIndex(const char* what, int64_t value) {
  library::fail(cudaErrorIllegalAddress, "cuSPARSE was given a sparse array with the " +
                                             (what + (" " + std::to_string(value))) +
                                             " (counting from 0), which does not fit it");
}

RowIndex::RowIndex(const Sparse& a) : starts(a.rows + 2), items(a.count) {
  forEachEntry(a, [&](int64_t row, int64_t, int64_t) { starts[row + 2]++; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  forEachEntry(a, [&](int64_t row, int64_t column, int64_t entry) {
    items[starts[row + 1]++] = {column, entry};
  });
  starts.pop_back();
}

}  // namespace anywarp::sparse
