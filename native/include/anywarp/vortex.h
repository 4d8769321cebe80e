// Vortex's control registers, and instructions that anywarp does not know. Other devices refuse a
// kernel that reaches one, so portable code asks anywarp::target_is first.
#pragma once

#include <anywarp/specialize.h>

extern "C" {
__device__ unsigned long __anywarp_vortex_register(unsigned number);
__device__ unsigned long __anywarp_vortex_custom(unsigned word, unsigned long rs1,
                                                 unsigned long rs2);
__device__ unsigned long __anywarp_only_on_vortex();
}

namespace anywarp {
namespace vortex {

template <unsigned number>
__device__ unsigned long read_register() {
  static_assert(number < 4096, "a control register's number has 12 bits");
  return target_is(target::vortex) ? __anywarp_vortex_register(number) : __anywarp_only_on_vortex();
}

// An R-type instruction on integer registers. It keeps its place among the thread's accesses, and
// must leave the running lanes as they were.
template <unsigned opcode, unsigned funct3, unsigned funct7>
__device__ unsigned long instruction(unsigned long rs1, unsigned long rs2 = 0) {
  static_assert(opcode < 128 && opcode % 4 == 3, "an opcode has 7 bits, and ends in two ones");
  static_assert(funct3 < 8 && funct7 < 128, "funct3 has 3 bits, and funct7 has 7");
  return target_is(target::vortex)
             ? __anywarp_vortex_custom(opcode | funct3 << 12 | funct7 << 25, rs1, rs2)
             : __anywarp_only_on_vortex();
}

}  // namespace vortex
}  // namespace anywarp
