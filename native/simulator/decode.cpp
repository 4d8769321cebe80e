#include "instructions.h"

namespace anywarp::vortex {
namespace {

int64_t immediateOf(uint32_t word, Format format) {
  auto field = [&](unsigned from, unsigned width, unsigned to) {
    return int64_t(word >> from & ((1u << width) - 1)) << to;
  };
  auto sign = [&](unsigned to) { return -field(31, 1, to); };
  switch (format) {
    case Format::I:
      return sign(11) | field(20, 11, 0);
    case Format::S:
      return sign(11) | field(25, 6, 5) | field(7, 5, 0);
    case Format::B:
      return sign(12) | field(7, 1, 11) | field(25, 6, 5) | field(8, 4, 1);
    case Format::U:
      return sign(31) | field(12, 19, 12);
    case Format::J:
      return sign(20) | field(12, 8, 12) | field(20, 1, 11) | field(21, 10, 1);
    default:
      return 0;
  }
}

const Instructions& table() {
  static const Instructions& all = *[] {
    auto* made = new Instructions;
    addIntegerInstructions(*made), addFloatInstructions(*made), addWarpInstructions(*made);
    return made;
  }();
  return all;
}

}  // namespace

void refuse(Warp&, const Operation& operation) {
  throw Fault{Report::kInstruction,
              "the device lacks the instruction " + hexadecimal(operation.word)};
}

Operation decode(uint32_t word) {
  for (const auto& [encoding, format, run, floats] : table()) {
    if ((word & encoding.mask) != encoding.bits) continue;
    auto row = [&](unsigned shift, bool isFloat) {
      return uint8_t((word >> shift & 31) + (isFloat ? Warp::kFirstFloat : 0));
    };
    uint8_t rd = row(7, floats & kFd);
    // With x0 for rs2, one function serves an instruction and its form with an immediate.
    return {run,
            rd ? rd : uint8_t(Warp::kDiscard),
            row(15, floats & kFs1),
            format == Format::I ? uint8_t(0) : row(20, floats & kFs2),
            row(27, true),
            uint8_t(word >> 12 & 7),
            word,
            immediateOf(word, format)};
  }
  return {refuse, 0, 0, 0, 0, 0, word, 0};
}

}  // namespace anywarp::vortex
