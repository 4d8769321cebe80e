#include <utility>

#include "api/guard.h"
#include "entries.h"

namespace anywarp {
namespace {

struct ErrorRow {
  cudaError_t code;
  const char *name, *hipName, *description;
};

constexpr ErrorRow kErrors[] = {
#include "error_rows.inc"
};

constexpr char kUnknown[] = "unrecognized error code";

const char* lookUp(cudaError_t code, const char* ErrorRow::* column) {
  for (const ErrorRow& row : kErrors)
    if (row.code == code) return row.*column;
  return kUnknown;
}

}  // namespace

cudaError_t codeOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return error.code;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    reportError(error.what());
    return cudaErrorUnknown;
  }
}

void api::DrvGetErrorName(cudaError_t error, const char** name) {
  given(name) = HipErrorName(error);
  require(*name != kUnknown);
}

void api::DrvGetErrorString(cudaError_t error, const char** text) {
  given(text) = GetErrorString(error);
  require(*text != kUnknown);
}

cudaError_t api::GetLastError() { return std::exchange(lastError(), cudaSuccess); }
cudaError_t api::PeekAtLastError() { return lastError(); }
const char* api::GetErrorName(cudaError_t error) { return lookUp(error, &ErrorRow::name); }
const char* api::HipErrorName(cudaError_t error) { return lookUp(error, &ErrorRow::hipName); }
const char* api::GetErrorString(cudaError_t error) { return lookUp(error, &ErrorRow::description); }

}  // namespace anywarp
