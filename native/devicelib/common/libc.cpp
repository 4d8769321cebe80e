// What the C++ ABI expects of a device's C library.
#include "library.h"

extern "C" {
[[noreturn]] void __anywarp_trap();
void* __anywarp_malloc(unsigned long bytes);
void __anywarp_free(void* pointer);
}

ANYWARP_LIBRARY void* malloc(unsigned long bytes) { return __anywarp_malloc(bytes); }
ANYWARP_LIBRARY void free(void* pointer) { __anywarp_free(pointer); }

ANYWARP_LIBRARY void __cxa_pure_virtual() { __anywarp_trap(); }
ANYWARP_LIBRARY void __cxa_deleted_virtual() { __anywarp_trap(); }
