// What the C++ ABI expects of a device's C library.
#include "library.h"

extern "C" [[noreturn]] void __anywarp_trap();

ANYWARP_LIBRARY void __cxa_pure_virtual() { __anywarp_trap(); }
ANYWARP_LIBRARY void __cxa_deleted_virtual() { __anywarp_trap(); }
