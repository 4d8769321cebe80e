// Handles, their settings, and copies between host and device.
#include <cublasLt.h>

#include "blas/call.h"

using namespace anywarp::blas;

namespace {

template <class T>
cublasStatus_t set(cublasHandle_t handle, T Settings::* setting, T value, bool isValid = true) {
  return guarded([&] {
    std::shared_ptr<Handle> state = Handles<Handle>::find(handle);
    require(isValid);
    state->settings.*setting = value;
  });
}

template <class T>
cublasStatus_t get(cublasHandle_t handle, T Settings::* setting, T* value) {
  return guarded([&] {
    T found = Handles<Handle>::find(handle)->settings.*setting;
    given(value) = found;
  });
}

// With no stream, it waits.
cublasStatus_t copyMatrix(int64_t m, int64_t n, int64_t bytes, const void* from,
                          int64_t fromLeading, void* to, int64_t toLeading,
                          const cudaStream_t* stream = nullptr) {
  if (m < 0 || n < 0 || bytes <= 0 || fromLeading <= 0 || toLeading <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (m == 0 || n == 0) return CUBLAS_STATUS_SUCCESS;
  if (n == 1 || (fromLeading == m && toLeading == m)) fromLeading = toLeading = m *= n, n = 1;
  size_t toPitch = toLeading * bytes, fromPitch = fromLeading * bytes, width = m * bytes;
  cudaMemcpyKind kind = cudaMemcpyDefault;
  cudaError_t error = n == 1 ? (stream ? cudaMemcpyAsync(to, from, width, kind, *stream)
                                       : cudaMemcpy(to, from, width, kind))
                      : stream
                          ? cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, n, kind, *stream)
                          : cudaMemcpy2D(to, toPitch, from, fromPitch, width, n, kind);
  return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

struct Words {
  const char *name, *meaning;
};

Words wordsFor(cublasStatus_t status) {
#define CASE(name, meaning)  \
  case CUBLAS_STATUS_##name: \
    return { "CUBLAS_STATUS_" #name, meaning }
  switch (status) {
    CASE(SUCCESS, "success");
    CASE(NOT_INITIALIZED, "the library was not initialized");
    CASE(ALLOC_FAILED, "the resource allocation failed");
    CASE(INVALID_VALUE, "an unsupported value or parameter was passed to the function");
    CASE(ARCH_MISMATCH, "the function requires an architectural feature absent from the device");
    CASE(MAPPING_ERROR, "an access to GPU memory space failed");
    CASE(EXECUTION_FAILED, "the function failed to launch on the GPU");
    CASE(INTERNAL_ERROR, "an internal operation failed");
    CASE(NOT_SUPPORTED, "the requested functionality is not supported");
    CASE(LICENSE_ERROR, "the license check failed");
  }
#undef CASE
  return {"<unknown>", "<unknown>"};
}

}  // namespace

ANYWARP_EXPORT cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (cudaFree(nullptr)) return CUBLAS_STATUS_NOT_INITIALIZED;
  return guarded([&] {
    require(handle);
    *handle = static_cast<cublasHandle_t>(Handles<Handle>::add());
  });
}

ANYWARP_EXPORT cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return guarded([&] {
    Handles<Handle>::find(handle, true)->release();
    // Programs rely on the wait that NVIDIA documents.
    cudaDeviceSynchronize();
  });
}

ANYWARP_EXPORT cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
  return guarded([&] { given(version) = CUBLAS_VERSION; });
}

ANYWARP_EXPORT cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return guarded([&] {
    const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    require(unsigned(type) <= PATCH_LEVEL);
    given(value) = parts[type];
  });
}

ANYWARP_EXPORT size_t cublasGetCudartVersion() { return CUDART_VERSION; }
ANYWARP_EXPORT const char* cublasGetStatusName(cublasStatus_t status) {
  return wordsFor(status).name;
}
ANYWARP_EXPORT const char* cublasGetStatusString(cublasStatus_t status) {
  return wordsFor(status).meaning;
}

// Our kernels take their scratch memory from the stream's pool.
ANYWARP_EXPORT cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t) {
  return guarded([&] {
    Handles<Handle>::find(handle);
    require(reinterpret_cast<uintptr_t>(workspace) % 256 == 0);
  });
}

#define SETTING(Name, Type, member, isValid)                                          \
  ANYWARP_EXPORT cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value) {  \
    return set(handle, &Settings::member, value, isValid);                            \
  }                                                                                   \
  ANYWARP_EXPORT cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type* value) { \
    return get(handle, &Settings::member, value);                                     \
  }
SETTING(Stream, cudaStream_t, stream, true)
SETTING(PointerMode, cublasPointerMode_t, pointerMode, unsigned(value) <= 1)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomicsMode, unsigned(value) <= 1)
SETTING(MathMode, cublasMath_t, mathMode,
        unsigned(value & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
            CUBLAS_FP32_EMULATED_BF16X9_MATH)
SETTING(SmCountTarget, int, multiprocessors, value >= 0)

#define COPIES(Verb, suffix, N)                                                                   \
  ANYWARP_EXPORT cublasStatus_t cublas##Verb##Vector##suffix(N n, N bytes, const void* x, N incx, \
                                                             void* y, N incy) {                   \
    return copyMatrix(1, n, bytes, x, incx, y, incy);                                             \
  }                                                                                               \
  ANYWARP_EXPORT cublasStatus_t cublas##Verb##VectorAsync##suffix(                                \
      N n, N bytes, const void* x, N incx, void* y, N incy, cudaStream_t stream) {                \
    return copyMatrix(1, n, bytes, x, incx, y, incy, &stream);                                    \
  }                                                                                               \
  ANYWARP_EXPORT cublasStatus_t cublas##Verb##Matrix##suffix(N m, N n, N bytes, const void* A,    \
                                                             N lda, void* B, N ldb) {             \
    return copyMatrix(m, n, bytes, A, lda, B, ldb);                                               \
  }                                                                                               \
  ANYWARP_EXPORT cublasStatus_t cublas##Verb##MatrixAsync##suffix(                                \
      N m, N n, N bytes, const void* A, N lda, void* B, N ldb, cudaStream_t stream) {             \
    return copyMatrix(m, n, bytes, A, lda, B, ldb, &stream);                                      \
  }
COPIES(Set, , int)
COPIES(Get, , int)
COPIES(Set, _64, int64_t)
COPIES(Get, _64, int64_t)

// As NVIDIA documents, a cuBLAS handle serves as cuBLASLt's too.
ANYWARP_EXPORT cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}
ANYWARP_EXPORT cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}
ANYWARP_EXPORT size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
ANYWARP_EXPORT size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
ANYWARP_EXPORT cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return cublasGetProperty(type, value);
}
ANYWARP_EXPORT const char* cublasLtGetStatusName(cublasStatus_t status) {
  return wordsFor(status).name;
}
ANYWARP_EXPORT const char* cublasLtGetStatusString(cublasStatus_t status) {
  return wordsFor(status).meaning;
}
