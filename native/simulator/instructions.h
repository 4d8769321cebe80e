// The instruction set is a table, in three parts.
#pragma once

#include <cstring>

#include "machine.h"

namespace anywarp::vortex {

// Where the immediate is, as the RISC-V manual names it.
enum class Format { R, I, S, B, U, J };
// Which operands are floating-point registers.
enum Floats : unsigned { kNoFloats = 0, kFd = 1, kFs1 = 2, kFs2 = 4, kAllFloats = 7 };

// The bits that tell an instruction from all others.
struct Encoding {
  uint32_t mask, bits;

  constexpr Encoding with(unsigned shift, unsigned width, uint32_t value) const {
    return {mask | ((1u << width) - 1) << shift, bits | value << shift};
  }
  constexpr Encoding funct3(uint32_t value) const { return with(12, 3, value); }
  constexpr Encoding funct7(uint32_t value) const { return with(25, 7, value); }
  constexpr Encoding rs2(uint32_t value) const { return with(20, 5, value); }
};

constexpr Encoding opcode(uint32_t value) { return {0x7F, value}; }

struct Instruction {
  Encoding encoding;
  Format format;
  void (*run)(Warp&, const Operation&);
  unsigned floats = kNoFloats;
};

using Instructions = std::vector<Instruction>;
void addIntegerInstructions(Instructions& table);
void addFloatInstructions(Instructions& table);
void addWarpInstructions(Instructions& table);

[[noreturn]] void refuse(Warp& warp, const Operation& operation);

template <class To, class From>
To bitsAs(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// `upper` fills the bits that a float leaves of its register.
template <class T, uint64_t upper = 0>
void load(Warp& warp, const Operation& op) {
  warp.forLanes([&](unsigned lane) {
    T value;
    memcpy(&value, warp.reach(lane, op, sizeof value, kRead), sizeof value);
    warp.registers[op.rd][lane] = uint64_t(value) | upper;
  });
}

template <class T>
void store(Warp& warp, const Operation& op) {
  warp.forLanes([&](unsigned lane) {
    T value = warp.registers[op.rs2][lane];
    memcpy(warp.reach(lane, op, sizeof value, kWrite), &value, sizeof value);
  });
}

}  // namespace anywarp::vortex
