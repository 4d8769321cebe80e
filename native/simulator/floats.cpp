// RV64F and D, on the host's own arithmetic. Exception flags are not kept.
#include <cfenv>
#include <cmath>
#include <limits>

#include "instructions.h"

namespace anywarp::vortex {
namespace {

constexpr uint64_t kBox = 0xFFFFFFFF00000000;
enum Rounding : unsigned { kToEven, kToZero, kDown, kUp, kAway, kDynamic = 7 };

template <class F>
using Bits = std::conditional_t<sizeof(F) == 4, uint32_t, uint64_t>;

template <class F>
constexpr Bits<F> kQuietNan = Bits<F>(sizeof(F) == 4 ? 0x7FC00000 : 0x7FF8000000000000);

// A float that is not boxed in ones reads as NaN.
template <class F>
Bits<F> bitsIn(uint64_t held) {
  return sizeof(F) == 8 || held >= kBox ? Bits<F>(held) : kQuietNan<F>;
}

uint64_t boxed(uint32_t bits) { return bits | kBox; }
uint64_t boxed(uint64_t bits) { return bits; }

// What a register holds of a result.
template <class T>
uint64_t held(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return boxed(value != value ? kQuietNan<T> : bitsAs<Bits<T>>(value));
  else
    return value;
}

unsigned roundingOf(Warp& warp, const Operation& op) {
  unsigned mode = op.funct3 == kDynamic ? warp.rounding : op.funct3;
  if (mode > kAway) refuse(warp, op);
  return mode;
}

// Makes the host round as an instruction asks. It cannot round ties away from zero.
class Rounded {
 public:
  Rounded(Warp& warp, const Operation& op) : mode_(roundingOf(warp, op)) {
    if (mode_ == kAway) refuse(warp, op);
    if (mode_)
      fesetround(mode_ == kToZero ? FE_TOWARDZERO : mode_ == kUp ? FE_UPWARD : FE_DOWNWARD);
  }
  ~Rounded() {
    if (mode_) fesetround(FE_TONEAREST);
  }

 private:
  const unsigned mode_;
};

template <class F, class Compute>
void forFloats(Warp& warp, const Operation& op, Compute compute) {
  warp.forLanes([&](unsigned lane) {
    auto read = [&](unsigned row) { return bitsAs<F>(bitsIn<F>(warp.registers[row][lane])); };
    warp.registers[op.rd][lane] = held(compute(read(op.rs1), read(op.rs2), read(op.rs3)));
  });
}

// Instructions that compute `result` from `a`, `b` and `c`, which are of the type F.
#define ANYWARP_EXACT(result)                                                             \
  [](Warp& warp, const Operation& op) {                                                   \
    forFloats<F>(warp, op,                                                                \
                 [](F a, [[maybe_unused]] F b, [[maybe_unused]] F c) { return result; }); \
  }
#define ANYWARP_ROUNDED(result)         \
  [](Warp& warp, const Operation& op) { \
    Rounded rounded(warp, op);          \
    ANYWARP_EXACT(result)(warp, op);    \
  }

template <class F>
F extreme(F a, F b, bool wantsLeast) {
  if (a != a || b != b) return a != a ? b : a;
  return (a == b ? std::signbit(a) : a < b) == wantsLeast ? a : b;
}

template <class F>
unsigned classOf(F value) {
  if (value != value) return (bitsAs<Bits<F>>(value) & kQuietNan<F>) == kQuietNan<F> ? 512 : 256;
  unsigned size = std::isinf(value) ? 3 : std::isnormal(value) ? 2 : value != 0;
  return 1u << (std::signbit(value) ? 3 - size : 4 + size);
}

template <class F>
void injectSign(Warp& warp, const Operation& op) {
  constexpr Bits<F> kSign = Bits<F>(1) << (8 * sizeof(F) - 1);
  warp.forLanes([&](unsigned lane) {
    Bits<F> a = bitsIn<F>(warp.registers[op.rs1][lane]),
            b = bitsIn<F>(warp.registers[op.rs2][lane]);
    Bits<F> sign = op.funct3 == 0 ? b : op.funct3 == 1 ? ~b : a ^ b;
    warp.registers[op.rd][lane] = boxed(Bits<F>((a & ~kSign) | (sign & kSign)));
  });
}

template <class F, class I>
void toInteger(Warp& warp, const Operation& op) {
  using Limits = std::numeric_limits<I>;
  unsigned mode = roundingOf(warp, op);
  forFloats<F>(warp, op, [mode](F a, F, F) {
    F whole = mode == kToZero ? std::trunc(a)
              : mode == kDown ? std::floor(a)
              : mode == kUp   ? std::ceil(a)
              : mode == kAway ? std::round(a)
                              : std::nearbyint(a);
    constexpr F kPast = F(Limits::max() / 2 + 1) * 2;
    I result = !(whole < kPast)           ? Limits::max()
               : whole < F(Limits::min()) ? Limits::min()
                                          : I(whole);
    return int64_t(std::make_signed_t<I>(result));
  });
}

template <class F, class I>
void fromInteger(Warp& warp, const Operation& op) {
  Rounded rounded(warp, op);
  warp.forLanes([&](unsigned lane) {
    warp.registers[op.rd][lane] = held(F(I(warp.registers[op.rs1][lane])));
  });
}

template <class F, bool intoFloat>
void moveBits(Warp& warp, const Operation& op) {
  warp.forLanes([&](unsigned lane) {
    Bits<F> bits = warp.registers[op.rs1][lane];
    warp.registers[op.rd][lane] = intoFloat ? boxed(bits) : std::make_signed_t<Bits<F>>(bits);
  });
}

template <class F>
void addFormat(Instructions& table) {
  constexpr unsigned kIsDouble = sizeof(F) == 8;
  using Other = std::conditional_t<kIsDouble, float, double>;
  auto add = [&](Encoding encoding, unsigned floats, void (*run)(Warp&, const Operation&)) {
    table.push_back({encoding.with(25, 2, kIsDouble), Format::R, run, floats});
  };
  auto group = [](unsigned funct5) { return opcode(0x53).with(27, 5, funct5); };
  add(opcode(0x43), kAllFloats, ANYWARP_ROUNDED(std::fma(a, b, c)));
  add(opcode(0x47), kAllFloats, ANYWARP_ROUNDED(std::fma(a, b, -c)));
  add(opcode(0x4B), kAllFloats, ANYWARP_ROUNDED(std::fma(-a, b, c)));
  add(opcode(0x4F), kAllFloats, ANYWARP_ROUNDED(std::fma(-a, b, -c)));
  add(group(0), kAllFloats, ANYWARP_ROUNDED(a + b));
  add(group(1), kAllFloats, ANYWARP_ROUNDED(a - b));
  add(group(2), kAllFloats, ANYWARP_ROUNDED(a * b));
  add(group(3), kAllFloats, ANYWARP_ROUNDED(a / b));
  add(group(11).rs2(0), kAllFloats, ANYWARP_ROUNDED(std::sqrt(a)));
  for (unsigned funct3 : {0, 1, 2}) add(group(4).funct3(funct3), kAllFloats, injectSign<F>);
  add(group(5).funct3(0), kAllFloats, ANYWARP_EXACT(extreme(a, b, true)));
  add(group(5).funct3(1), kAllFloats, ANYWARP_EXACT(extreme(a, b, false)));
  add(group(20).funct3(0), kFs1 | kFs2, ANYWARP_EXACT(a <= b));
  add(group(20).funct3(1), kFs1 | kFs2, ANYWARP_EXACT(a < b));
  add(group(20).funct3(2), kFs1 | kFs2, ANYWARP_EXACT(a == b));
  add(group(28).rs2(0).funct3(1), kFs1, ANYWARP_EXACT(classOf(a)));
  add(group(28).rs2(0).funct3(0), kFs1, moveBits<F, false>);
  add(group(30).rs2(0).funct3(0), kFd, moveBits<F, true>);
  unsigned kind = 0;
  for (auto* run : {toInteger<F, int32_t>, toInteger<F, uint32_t>, toInteger<F, int64_t>,
                    toInteger<F, uint64_t>})
    add(group(24).rs2(kind++), kFs1, run);
  kind = 0;
  for (auto* run : {fromInteger<F, int32_t>, fromInteger<F, uint32_t>, fromInteger<F, int64_t>,
                    fromInteger<F, uint64_t>})
    add(group(26).rs2(kind++), kFd, run);
  table.insert(
      table.end(),
      {{group(8).with(25, 2, !kIsDouble).rs2(kIsDouble), Format::R, ANYWARP_ROUNDED(Other(a)),
        kAllFloats},
       {opcode(0x07).funct3(2 + kIsDouble), Format::I, load < Bits<F>, kIsDouble ? 0 : kBox >, kFd},
       {opcode(0x27).funct3(2 + kIsDouble), Format::S, store<Bits<F>>, kFs2}});
}

}  // namespace

void addFloatInstructions(Instructions& table) {
  addFormat<float>(table);
  addFormat<double>(table);
}

}  // namespace anywarp::vortex
