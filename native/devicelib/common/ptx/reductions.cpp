// redux.sync, over any lanes of a warp.
#include "library.h"
#include "primitives.h"

#define ANYWARP_REDUCTION(name, T, combined)                          \
  ANYWARP_LIBRARY T __anywarp_reduce_##name(unsigned mask, T value) { \
    unsigned lanes = __anywarp_ballot(mask, 1);                       \
    T a = __anywarp_read_lane(mask, value, __builtin_ctz(lanes));     \
    while (lanes &= lanes - 1) {                                      \
      T b = __anywarp_read_lane(mask, value, __builtin_ctz(lanes));   \
      a = combined;                                                   \
    }                                                                 \
    return a;                                                         \
  }
ANYWARP_REDUCTION(add, unsigned, a + b)
ANYWARP_REDUCTION(and, unsigned, (a & b))
ANYWARP_REDUCTION(or, unsigned, a | b)
ANYWARP_REDUCTION(xor, unsigned, a ^ b)
ANYWARP_REDUCTION(umin, unsigned, b < a ? b : a)
ANYWARP_REDUCTION(umax, unsigned, a < b ? b : a)
ANYWARP_REDUCTION(smin, int, b < a ? b : a)
ANYWARP_REDUCTION(smax, int, a < b ? b : a)
