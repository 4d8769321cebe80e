// PTX names shared memory by 32-bit addresses. Here such an address is the low half of the
// pointer, and any shared variable supplies the rest.
#include "library.h"

extern "C" __attribute__((address_space(3))) char anywarp_shared_anchor[];

ANYWARP_LIBRARY void* __anywarp_shared_pointer(unsigned address) {
  unsigned long anchor = (unsigned long)(char*)anywarp_shared_anchor;
  return (void*)(anchor + int(address - unsigned(anchor)));
}

ANYWARP_LIBRARY unsigned long __anywarp_shared_address(const void* pointer) {
  return unsigned((unsigned long)pointer);
}

ANYWARP_LIBRARY unsigned long __anywarp_local_address(const void* at) { return (unsigned long)at; }
ANYWARP_LIBRARY void* __anywarp_local_pointer(unsigned long address) { return (void*)address; }

// cp.async: `size` is 4, 8 or 16, and only `present` bytes may be read.
ANYWARP_LIBRARY void __anywarp_copy_and_pad(void* to, const void* from, unsigned size,
                                            unsigned present) {
  if (present == size) {
    for (unsigned i = 0; i < size / 4; i++) ((unsigned*)to)[i] = ((const unsigned*)from)[i];
  } else {
#pragma nounroll
    for (unsigned i = 0; i < size; i++) ((char*)to)[i] = i < present ? ((const char*)from)[i] : 0;
  }
}
