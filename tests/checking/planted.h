// In the programs here, `// FINDS kind: text` marks a line that must be reported, with that text
// in the report, and `// WITH` the line before or after it that the report must also name.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

template <class T = int>
T* zeros(size_t count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  return static_cast<T*>(memset(memory, 0, count * sizeof(T)));
}

constexpr unsigned kAll = ~0u;
