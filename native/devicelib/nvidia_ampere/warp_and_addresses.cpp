// From sm_80 on, a program's inline PTX goes to the driver as it is, and needs true addresses.
#include "library.h"

#define ANYWARP_SPACE(name, number)                                                    \
  ANYWARP_LIBRARY unsigned long __anywarp_##name##_address(const char* pointer) {      \
    return (unsigned long)(const __attribute__((address_space(number))) char*)pointer; \
  }
ANYWARP_SPACE(shared, 3)
ANYWARP_SPACE(local, 5)

ANYWARP_LIBRARY void* __anywarp_shared_pointer(unsigned address) {
  return (char*)(__attribute__((address_space(3))) char*)(unsigned long)address;
}

ANYWARP_LIBRARY void* __anywarp_local_pointer(unsigned long address) {
  return (char*)(__attribute__((address_space(5))) char*)address;
}

#define ANYWARP_REDUCTION(name, T, builtin)                           \
  ANYWARP_LIBRARY T __anywarp_reduce_##name(unsigned mask, T value) { \
    return __nvvm_redux_sync_##builtin(value, mask);                  \
  }
ANYWARP_REDUCTION(add, unsigned, add)
ANYWARP_REDUCTION(and, unsigned, and)
ANYWARP_REDUCTION(or, unsigned, or)
ANYWARP_REDUCTION(xor, unsigned, xor)
ANYWARP_REDUCTION(umin, unsigned, umin)
ANYWARP_REDUCTION(umax, unsigned, umax)
ANYWARP_REDUCTION(smin, int, min)
ANYWARP_REDUCTION(smax, int, max)
