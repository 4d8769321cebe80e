// Sets of a warp's lanes.
#pragma once

#include <cstdint>

namespace anywarp::cpu {

using Lanes = uint32_t;

template <class Visit>
void forEachLane(Lanes lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(unsigned(__builtin_ctz(lanes)));
}

}  // namespace anywarp::cpu
