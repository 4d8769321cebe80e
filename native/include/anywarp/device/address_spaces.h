// Conversions between pointers and the addresses that inline PTX takes for one state space.
#pragma once

#include <anywarp/device/primitives.h>
#include <anywarp/qualifiers.h>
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

#ifndef ANYWARP_SINGLE_PASS
// Constants lie in ordinary memory here, so a kernel that reaches one of these is refused.
#define ANYWARP_SPACE_TEST(name, space)                                     \
  ANYWARP_DEVICE unsigned name(const void* pointer) {                       \
    unsigned is;                                                            \
    asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" \
        : "=r"(is)                                                          \
        : "l"(pointer));                                                    \
    return is;                                                              \
  }
ANYWARP_SPACE_TEST(__isConstant, "const")
ANYWARP_SPACE_TEST(__isGridConstant, "param")
#undef ANYWARP_SPACE_TEST
#endif
