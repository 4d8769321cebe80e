// The arithmetic of inline PTX that is more than a formula.
#include <anywarp/narrow/format.h>

#include "library.h"

using namespace anywarp::narrow;

ANYWARP_LIBRARY unsigned __anywarp_narrow_f16(double x, Rounding mode) {
  return HalfFormat::round(standIn(x), mode);
}

ANYWARP_LIBRARY unsigned __anywarp_narrow_bf16(double x, Rounding mode) {
  return BfloatFormat::round(standIn(x), mode);
}

ANYWARP_LIBRARY unsigned __anywarp_nth_set_bit(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if (mask >> bit & 1 && (offset -= step) == 0) return bit;
  return ~0u;
}
