// make_char1 to make_double4.
#pragma once

#include <vector_types.h>

#define ANYWARP_MAKE(Vector, parameters, ...)        \
  ANYWARP_ANYWHERE Vector make_##Vector parameters { \
    Vector made = {__VA_ARGS__};                     \
    return made;                                     \
  }
#define ANYWARP_MAKE_NARROW(stem, T, pair, quad)  \
  ANYWARP_MAKE(stem##1, (T x), x)                 \
  ANYWARP_MAKE(stem##2, (T x, T y), x, y)         \
  ANYWARP_MAKE(stem##3, (T x, T y, T z), x, y, z) \
  ANYWARP_MAKE(stem##4, (T x, T y, T z, T w), x, y, z, w)
#define ANYWARP_MAKE_WIDE(stem, T)                            \
  ANYWARP_MAKE(stem##4_16a, (T x, T y, T z, T w), x, y, z, w) \
  ANYWARP_MAKE(stem##4_32a, (T x, T y, T z, T w), x, y, z, w)

ANYWARP_VECTOR_TYPES(ANYWARP_MAKE_NARROW)
ANYWARP_WIDE_VECTOR_TYPES(ANYWARP_MAKE_WIDE)

#undef ANYWARP_MAKE
#undef ANYWARP_MAKE_NARROW
#undef ANYWARP_MAKE_WIDE
