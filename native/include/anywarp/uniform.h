// A promise that the compiler cannot prove for itself.
#pragma once

#include <anywarp/specialize.h>

extern "C" __device__ unsigned long __anywarp_uniform(unsigned long value);

namespace anywarp {

// Returns `value`, which must be the same in all threads of a warp that come here together.
// Vortex then spends no instructions on a branch that depends on it. Other devices ignore it.
template <class T>
__device__ T uniform(T value) {
  static_assert(std::is_scalar<T>::value && sizeof(T) <= 8, "it takes a number or a pointer");
  if (!target_is(target::vortex)) return value;
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = __anywarp_uniform(bits);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace anywarp
