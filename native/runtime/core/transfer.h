// Checks copies and fills as CUDA does, and gives them CUDA's blocking behaviour.
#pragma once

#include "core/stream.h"

namespace anywarp {

enum class Blocking { No, Yes };

inline Rows rowsAt(const void* start, size_t pitch = 0, size_t slice = 0) {
  return {static_cast<char*>(const_cast<void*>(start)), pitch, slice};
}

// The rows of a pitched allocation, from `corner` on.
Rows rowsAt(const cudaPitchedPtr& volume, const cudaPos& corner, const cudaExtent& extent);

Copy solidCopy(const cudaMemcpy3DParms& parameters);

// For a copy that has device memory at one end, as `usual` says, and any memory at the other.
void requireDirection(cudaMemcpyKind kind, cudaMemcpyKind usual);
// Where such a copy meets a __device__ variable.
char* partOfSymbol(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind,
                   cudaMemcpyKind usual);

// These check, and submit nothing.
void checkCopy(const Copy& copy, cudaMemcpyKind kind);
void checkFill(const Fill& fill);

void submitCopy(Copy copy, cudaMemcpyKind kind, cudaStream_t stream, Blocking blocking);
void submitFill(const Fill& fill, cudaStream_t stream, Blocking blocking);

}  // namespace anywarp
