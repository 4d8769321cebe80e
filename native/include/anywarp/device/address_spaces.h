// Conversions between pointers and the addresses that inline PTX takes for one state space.
#pragma once

#include <anywarp/device/primitives.h>
#include <stddef.h>

ANYWARP_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
  return __anywarp_shared_address(pointer);
}
ANYWARP_DEVICE void* __cvta_shared_to_generic(size_t address) {
  return __anywarp_shared_pointer(address);
}

ANYWARP_DEVICE size_t __cvta_generic_to_local(const void* pointer) {
  return __anywarp_local_address(pointer);
}
ANYWARP_DEVICE void* __cvta_local_to_generic(size_t address) {
  return __anywarp_local_pointer(address);
}

#define ANYWARP_FLAT_SPACE(space)                                                                  \
  ANYWARP_DEVICE size_t __cvta_generic_to_##space(const void* pointer) { return (size_t)pointer; } \
  ANYWARP_DEVICE void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
ANYWARP_FLAT_SPACE(global)
ANYWARP_FLAT_SPACE(constant)
#undef ANYWARP_FLAT_SPACE
