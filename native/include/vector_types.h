// char1 to double4, and dim3.
#pragma once

#include <anywarp/qualifiers.h>

// Each row: the name's stem, the component type, and the alignments of two and four components.
#define ANYWARP_VECTOR_TYPES(X)            \
  X(char, signed char, 2, 4)               \
  X(uchar, unsigned char, 2, 4)            \
  X(short, short, 4, 8)                    \
  X(ushort, unsigned short, 4, 8)          \
  X(int, int, 8, 16)                       \
  X(uint, unsigned int, 8, 16)             \
  X(long, long, 16, 16)                    \
  X(ulong, unsigned long, 16, 16)          \
  X(longlong, long long, 16, 16)           \
  X(ulonglong, unsigned long long, 16, 16) \
  X(float, float, 8, 16)                   \
  X(double, double, 16, 16)

// The four-component types of 32 bytes, which also come with a stated alignment.
#define ANYWARP_WIDE_VECTOR_TYPES(X) \
  X(long, long)                      \
  X(ulong, unsigned long)            \
  X(longlong, long long)             \
  X(ulonglong, unsigned long long)   \
  X(double, double)

// clang-format off
#define ANYWARP_DEFINE(stem, T, pair, quad)                       \
  typedef struct stem##1 { T x; } stem##1;                        \
  typedef struct __align__(pair) stem##2 { T x, y; } stem##2;     \
  typedef struct stem##3 { T x, y, z; } stem##3;                  \
  typedef struct __align__(quad) stem##4 { T x, y, z, w; } stem##4;
ANYWARP_VECTOR_TYPES(ANYWARP_DEFINE)
#undef ANYWARP_DEFINE

#define ANYWARP_DEFINE(stem, T)                                           \
  typedef struct __align__(16) stem##4_16a { T x, y, z, w; } stem##4_16a; \
  typedef struct __align__(32) stem##4_32a { T x, y, z, w; } stem##4_32a;
ANYWARP_WIDE_VECTOR_TYPES(ANYWARP_DEFINE)
#undef ANYWARP_DEFINE
// clang-format on

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
