// Conversions between pointers and the addresses that inline PTX takes for one state space.
#pragma once

#include <anywarp/device/primitives.h>
#include <stddef.h>

ANYWARP_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
  return (unsigned)(size_t)pointer;
}
ANYWARP_DEVICE void* __cvta_shared_to_generic(size_t address) {
  return __anywarp_shared_pointer(address);
}

#define ANYWARP_FLAT_SPACE(space)                                                                  \
  ANYWARP_DEVICE size_t __cvta_generic_to_##space(const void* pointer) { return (size_t)pointer; } \
  ANYWARP_DEVICE void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
ANYWARP_FLAT_SPACE(global)
ANYWARP_FLAT_SPACE(constant)
ANYWARP_FLAT_SPACE(local)
#undef ANYWARP_FLAT_SPACE
