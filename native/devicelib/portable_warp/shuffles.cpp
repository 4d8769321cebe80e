// Shuffles and matches, for targets whose only exchange is reading another lane.
#include "library.h"

extern "C" {
unsigned __anywarp_lane();
unsigned __anywarp_ballot(unsigned mask, int predicate);
unsigned __anywarp_read_lane(unsigned mask, unsigned value, unsigned lane);
}

namespace {

// The lane bits that tell segments of this width apart.
int segmentBits(int width) { return (32 - width) & 31; }

// A lane whose source lies beyond its segment's end keeps its own value.
unsigned readUpToSegmentEnd(unsigned mask, unsigned value, int source, int width) {
  int lane = __anywarp_lane(), last = (lane | ~segmentBits(width)) & 31;
  return __anywarp_read_lane(mask, value, source <= last ? source : lane);
}

}  // namespace

ANYWARP_LIBRARY unsigned __anywarp_shuffle_index(unsigned mask, unsigned value, int source,
                                                 int width) {
  int segment = segmentBits(width);
  return __anywarp_read_lane(mask, value, (__anywarp_lane() & segment) | (source & 31 & ~segment));
}

ANYWARP_LIBRARY unsigned __anywarp_shuffle_up(unsigned mask, unsigned value, int delta, int width) {
  int lane = __anywarp_lane(), source = lane - (delta & 31);
  return __anywarp_read_lane(mask, value, source >= (lane & segmentBits(width)) ? source : lane);
}

ANYWARP_LIBRARY unsigned __anywarp_shuffle_down(unsigned mask, unsigned value, int delta,
                                                int width) {
  return readUpToSegmentEnd(mask, value, __anywarp_lane() + (delta & 31), width);
}

ANYWARP_LIBRARY unsigned __anywarp_shuffle_xor(unsigned mask, unsigned value, int bits, int width) {
  return readUpToSegmentEnd(mask, value, __anywarp_lane() ^ (bits & 31), width);
}

ANYWARP_LIBRARY unsigned __anywarp_match_any(unsigned mask, unsigned value) {
  unsigned same = 0;
#pragma nounroll
  for (unsigned lane = 0; lane < 32; lane++)
    same |= unsigned(__anywarp_read_lane(mask, value, lane) == value) << lane;
  return same & __anywarp_ballot(mask, 1);
}
