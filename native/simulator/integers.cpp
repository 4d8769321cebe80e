// RV64I, M, A and Zicond.
#include <algorithm>
#include <functional>
#include <limits>

#include "instructions.h"

namespace anywarp::vortex {
namespace {

template <class T>
uint64_t extended(T value) {
  return int64_t(std::make_signed_t<T>(value));
}

// An instruction that computes `result` from `a` and `b`, which are of the type T.
#define ANYWARP_COMPUTE(T, result)                                        \
  [](Warp& warp, const Operation& op) {                                   \
    warp.forLanes([&](unsigned lane) {                                    \
      [[maybe_unused]] T a = warp.registers[op.rs1][lane],                \
                         b = warp.registers[op.rs2][lane] + op.immediate; \
      warp.registers[op.rd][lane] = extended(T(result));                  \
    });                                                                   \
  }

template <class T>
bool overflows(T a, T b) {
  return std::is_signed_v<T> && a == std::numeric_limits<T>::min() && b == T(-1);
}

// The instructions that have both a 32-bit and a 64-bit form.
template <class U>
void addArithmetic(Instructions& table, Encoding plain, Encoding immediate) {
  using S = std::make_signed_t<U>;
  constexpr unsigned kLast = 8 * sizeof(U) - 1;
  auto add = [&](unsigned funct7, unsigned funct3, void (*run)(Warp&, const Operation&)) {
    table.push_back({plain.funct7(funct7).funct3(funct3), Format::R, run});
  };
  auto addShift = [&](unsigned funct7, unsigned funct3, void (*run)(Warp&, const Operation&)) {
    add(funct7, funct3, run);
    Encoding encoding = kLast == 63 ? immediate.with(26, 6, funct7 / 2) : immediate.funct7(funct7);
    table.push_back({encoding.funct3(funct3), Format::I, run});
  };
  add(0, 0, ANYWARP_COMPUTE(U, a + b));
  table.push_back({immediate.funct3(0), Format::I, table.back().run});
  add(32, 0, ANYWARP_COMPUTE(U, a - b));
  addShift(0, 1, ANYWARP_COMPUTE(U, a << (b & kLast)));
  addShift(0, 5, ANYWARP_COMPUTE(U, a >> (b & kLast)));
  addShift(32, 5, ANYWARP_COMPUTE(S, a >> (b & kLast)));
  add(1, 0, ANYWARP_COMPUTE(U, a * b));
  add(1, 4, ANYWARP_COMPUTE(S, !b ? -1 : overflows(a, b) ? a : a / b));
  add(1, 5, ANYWARP_COMPUTE(U, !b ? ~U(0) : a / b));
  add(1, 6, ANYWARP_COMPUTE(S, !b ? a : overflows(a, b) ? 0 : a % b));
  add(1, 7, ANYWARP_COMPUTE(U, !b ? a : a % b));
}

void addWideArithmetic(Instructions& table) {
  const std::pair<unsigned, void (*)(Warp&, const Operation&)> withImmediates[] = {
      {2, ANYWARP_COMPUTE(int64_t, a < b)},  {3, ANYWARP_COMPUTE(uint64_t, a < b)},
      {4, ANYWARP_COMPUTE(uint64_t, a ^ b)}, {6, ANYWARP_COMPUTE(uint64_t, a | b)},
      {7, ANYWARP_COMPUTE(uint64_t, a& b)},
  };
  for (auto [funct3, run] : withImmediates) {
    table.push_back({opcode(0x33).funct7(0).funct3(funct3), Format::R, run});
    table.push_back({opcode(0x13).funct3(funct3), Format::I, run});
  }
  auto add = [&](unsigned funct7, unsigned funct3, void (*run)(Warp&, const Operation&)) {
    table.push_back({opcode(0x33).funct7(funct7).funct3(funct3), Format::R, run});
  };
  add(1, 1, ANYWARP_COMPUTE(int64_t, __int128(a) * b >> 64));
  add(1, 2, ANYWARP_COMPUTE(int64_t, __int128(a) * uint64_t(b) >> 64));
  add(1, 3, ANYWARP_COMPUTE(uint64_t, __uint128_t(a) * b >> 64));
  add(7, 5, ANYWARP_COMPUTE(uint64_t, b ? a : 0));
  add(7, 7, ANYWARP_COMPUTE(uint64_t, b ? 0 : a));
}

void setAll(Warp& warp, unsigned row, uint64_t value) {
  warp.forLanes([&](unsigned lane) { warp.registers[row][lane] = value; });
}

// Hardware would follow one lane, and the others would silently go wrong.
void requireAgreement(const Warp& warp, uint32_t some) {
  if (some && some != warp.mask)
    throw Fault{Report::kControl, "a divergent branch without split or pred parts the lanes " +
                                      hexadecimal(some) + " from " + hexadecimal(warp.mask ^ some)};
}

template <class T, template <class> class Test>
void branch(Warp& warp, const Operation& op) {
  uint32_t taken = warp.lanesWhere([&](unsigned lane) {
    return Test<T>()(warp.registers[op.rs1][lane], warp.registers[op.rs2][lane]);
  });
  requireAgreement(warp, taken);
  if (taken) warp.pc += op.immediate - 4;
}

void jump(Warp& warp, const Operation& op) {
  setAll(warp, op.rd, warp.pc);
  warp.pc += op.immediate - 4;
}

void jumpToRegister(Warp& warp, const Operation& op) {
  uint64_t base = warp.scalar(op.rs1);
  requireAgreement(
      warp, warp.lanesWhere([&](unsigned lane) { return warp.registers[op.rs1][lane] == base; }));
  setAll(warp, op.rd, warp.pc);
  warp.pc = (base + op.immediate) & ~1ull;
}

void addControl(Instructions& table) {
  Encoding conditional = opcode(0x63);
  table.insert(
      table.end(),
      {{conditional.funct3(0), Format::B, branch<uint64_t, std::equal_to>},
       {conditional.funct3(1), Format::B, branch<uint64_t, std::not_equal_to>},
       {conditional.funct3(4), Format::B, branch<int64_t, std::less>},
       {conditional.funct3(5), Format::B, branch<int64_t, std::greater_equal>},
       {conditional.funct3(6), Format::B, branch<uint64_t, std::less>},
       {conditional.funct3(7), Format::B, branch<uint64_t, std::greater_equal>},
       {opcode(0x6F), Format::J, jump},
       {opcode(0x67).funct3(0), Format::I, jumpToRegister},
       {opcode(0x37), Format::U,
        [](Warp& warp, const Operation& op) { setAll(warp, op.rd, op.immediate); }},
       {opcode(0x17), Format::U,
        [](Warp& warp, const Operation& op) { setAll(warp, op.rd, warp.pc - 4 + op.immediate); }},
       // Every access is in order already, so a fence has nothing to do.
       {opcode(0x0F).funct3(0), Format::I, [](Warp&, const Operation&) {}}});
}

enum Update : unsigned { kAdd, kSwap, kReserve, kStoreIfReserved, kXor };
enum : unsigned { kOr = 8, kAnd = 12, kMin = 16, kMax = 20, kUnsignedMin = 24, kUnsignedMax = 28 };

template <class U>
U updated(unsigned update, U old, U given) {
  using S = std::make_signed_t<U>;
  switch (update) {
    case kAdd:
      return old + given;
    case kXor:
      return old ^ given;
    case kOr:
      return old | given;
    case kAnd:
      return old & given;
    case kMin:
      return std::min<S>(old, given);
    case kMax:
      return std::max<S>(old, given);
    case kUnsignedMin:
      return std::min(old, given);
    case kUnsignedMax:
      return std::max(old, given);
    default:
      return given;
  }
}

template <class U>
void atomic(Warp& warp, const Operation& op) {
  unsigned update = op.word >> 27;
  warp.forLanes([&](unsigned lane) {
    char* place = warp.reach(lane, op, sizeof(U), update == kReserve ? kRead : kWrite);
    uint64_t address = warp.registers[op.rs1][lane];
    U old, given = warp.registers[op.rs2][lane];
    memcpy(&old, place, sizeof old);
    bool writes = update != kReserve;
    if (update == kReserve) {
      warp.reserving |= 1u << lane, warp.reserved[lane] = address;
    } else if (update == kStoreIfReserved) {
      writes = warp.reserving >> lane & 1 && warp.reserved[lane] == address;
      warp.reserving &= ~(1u << lane), old = !writes;
    }
    if (writes) {
      given = updated(update, old, given);
      memcpy(place, &given, sizeof given);
      for (uint32_t left = warp.reserving; left; left &= left - 1)
        if (unsigned other = __builtin_ctz(left); warp.reserved[other] / 8 == address / 8)
          warp.reserving &= ~(1u << other);
    }
    warp.registers[op.rd][lane] = extended(old);
  });
}

void addAccesses(Instructions& table) {
  unsigned funct3 = 0;
  for (auto* run : {load<int8_t>, load<int16_t>, load<int32_t>, load<int64_t>, load<uint8_t>,
                    load<uint16_t>, load<uint32_t>})
    table.push_back({opcode(0x03).funct3(funct3++), Format::I, run});
  funct3 = 0;
  for (auto* run : {store<uint8_t>, store<uint16_t>, store<uint32_t>, store<uint64_t>})
    table.push_back({opcode(0x23).funct3(funct3++), Format::S, run});
  for (unsigned update = 0; update <= kUnsignedMax; update += update < kXor ? 1 : 4) {
    table.push_back({opcode(0x2F).with(27, 5, update).funct3(2), Format::R, atomic<uint32_t>});
    table.push_back({opcode(0x2F).with(27, 5, update).funct3(3), Format::R, atomic<uint64_t>});
  }
}

}  // namespace

void addIntegerInstructions(Instructions& table) {
  addArithmetic<uint64_t>(table, opcode(0x33), opcode(0x13));
  addArithmetic<uint32_t>(table, opcode(0x3B), opcode(0x1B));
  addWideArithmetic(table);
  addControl(table);
  addAccesses(table);
}

}  // namespace anywarp::vortex
