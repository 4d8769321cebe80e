// PTX names shared memory by 32-bit addresses. Here such an address is the low half of the
// pointer, and any shared variable supplies the rest.
#include "library.h"

extern "C" __attribute__((address_space(3))) char anywarp_shared_anchor[];

ANYWARP_LIBRARY void* __anywarp_shared_pointer(unsigned address) {
  unsigned long anchor = (unsigned long)(char*)anywarp_shared_anchor;
  return (void*)(anchor + int(address - unsigned(anchor)));
}
