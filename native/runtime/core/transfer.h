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

void submitCopy(Copy copy, cudaMemcpyKind kind, cudaStream_t stream, Blocking blocking);
void submitFill(const Fill& fill, cudaStream_t stream, Blocking blocking);

}  // namespace anywarp
