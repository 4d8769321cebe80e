// What the inline functions of cublas.h share.
#include <cublas.h>

#include <atomic>
#include <cctype>
#include <mutex>
#include <utility>

#include "base/library.h"

namespace {

std::mutex mutex;
cublasHandle_t shared = nullptr;
std::atomic<cublasStatus_t> lastError{CUBLAS_STATUS_SUCCESS};

}  // namespace

ANYWARP_EXPORT cublasStatus_t cublasInit() {
  std::lock_guard lock(mutex);
  return shared ? CUBLAS_STATUS_SUCCESS : cublasCreate(&shared);
}

ANYWARP_EXPORT cublasStatus_t cublasShutdown() {
  std::lock_guard lock(mutex);
  return cublasDestroy(std::exchange(shared, nullptr));
}

ANYWARP_EXPORT cublasHandle_t anywarpBlasHandle() {
  cublasInit();
  std::lock_guard lock(mutex);
  return shared;
}

ANYWARP_EXPORT void anywarpBlasNote(cublasStatus_t status) {
  if (status) lastError = status;
}

ANYWARP_EXPORT cublasStatus_t cublasGetError() { return lastError.exchange(CUBLAS_STATUS_SUCCESS); }

ANYWARP_EXPORT int anywarpBlasChoice(char letter, const char* choices) {
  const char capital[] = {char(toupper(static_cast<unsigned char>(letter))), 0};
  return strcspn(choices, capital);
}

ANYWARP_EXPORT cublasStatus_t cublasAlloc(int n, int bytes, void** pointer) {
  if (n <= 0 || bytes <= 0 || !pointer) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, size_t(n) * bytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                : CUBLAS_STATUS_SUCCESS;
}

ANYWARP_EXPORT cublasStatus_t cublasFree(void* pointer) {
  return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

ANYWARP_EXPORT cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream(anywarpBlasHandle(), stream);
}
