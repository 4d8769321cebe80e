// Vortex's own instructions, and its control registers.
#include <algorithm>
#include <utility>

#include "instructions.h"

namespace anywarp::vortex {
namespace {

uint32_t allLanes(const Warp& warp) { return ~0u >> (32 - warp.machine->configuration.lanes); }

uint32_t trueLanes(const Warp& warp, const Operation& op, bool negates = false) {
  return warp.lanesWhere(
      [&](unsigned lane) { return (warp.registers[op.rs1][lane] & 1) != negates; });
}

void setMask(Warp& warp, const Operation& op) { warp.mask = warp.scalar(op.rs1) & allLanes(warp); }

void spawn(Warp& warp, const Operation& op) {
  unsigned warps = warp.machine->configuration.warps;
  Warp* all = warp.core->warps;
  if (std::any_of(all + 1, all + warps, [](const Warp& each) { return each.mask; }))
    throw Fault{Report::kControl, "wspawn needs warp 0 to be alone"};
  for (unsigned id = 1; id < std::min<uint64_t>(warps, warp.scalar(op.rs1)); id++)
    all[id].mask = 1, all[id].pc = warp.scalar(op.rs2);
}

void split(Warp& warp, const Operation& op) {
  uint32_t first = trueLanes(warp, op, op.rs2 != 0), second = warp.mask ^ first;
  warp.forLanes([&](unsigned lane) { warp.registers[op.rd][lane] = warp.partings.size(); });
  warp.machine->report.splits++;
  if (!first || !second) return;
  warp.machine->report.divergentSplits++;
  if (warp.partings.size() + 1 >= warp.machine->configuration.lanes)
    throw Fault{Report::kStack, "a stack overflow: split found the reconvergence stack full"};
  if (__builtin_popcount(first) < __builtin_popcount(second)) std::swap(first, second);
  warp.partings.push_back({warp.mask, second, warp.pc});
  warp.mask = first;
}

void join(Warp& warp, const Operation& op) {
  if (warp.scalar(op.rs1) == warp.partings.size()) return;
  if (warp.scalar(op.rs1) + 1 != warp.partings.size())
    throw Fault{Report::kControl, "a join does not match the last split"};
  Warp::Parting& last = warp.partings.back();
  if (last.waiting) {
    warp.mask = std::exchange(last.waiting, 0), warp.pc = last.resume;
  } else {
    warp.mask = last.together;
    warp.partings.pop_back();
  }
}

void barrier(Warp& warp, const Operation& op) {
  unsigned warps = warp.machine->configuration.warps;
  uint64_t id = warp.scalar(op.rs1);
  if (id >= std::max(warps / 2, 1u))
    throw Fault{Report::kInstruction, "the device lacks the barrier " + hexadecimal(id)};
  warp.barrier = id;
  Warp* all = warp.core->warps;
  auto waits = [&](const Warp& each) { return each.barrier == id; };
  if (uint64_t(std::count_if(all, all + warps, waits)) < warp.scalar(op.rs2)) return;
  for (Warp* each = all; each != all + warps; each++)
    if (waits(*each)) each->barrier = Warp::kNoBarrier;
}

void predicate(Warp& warp, const Operation& op) {
  warp.machine->report.predicates++;
  uint32_t kept = trueLanes(warp, op, op.rd != Warp::kDiscard);
  warp.mask = kept ? kept : warp.scalar(op.rs2) & allLanes(warp);
}

void vote(Warp& warp, const Operation& op) {
  uint32_t votes = trueLanes(warp, op);
  bool all = votes == warp.mask;
  const uint64_t results[] = {all, votes != 0, all || !votes, votes};
  warp.forLanes([&](unsigned lane) { warp.registers[op.rd][lane] = results[op.funct3]; });
}

void shuffle(Warp& warp, const Operation& op) {
  uint64_t values[kMostLanes];
  std::copy_n(warp.registers[op.rs1], kMostLanes, values);
  warp.forLanes([&](int lane) {
    uint64_t control = warp.registers[op.rs2][lane];
    int operand = control & 63, clamp = control >> 6 & 63, segment = control >> 12 & 63;
    int first = lane & segment, last = first | (clamp & ~segment);
    const int sources[] = {lane - operand, lane + operand, lane ^ operand,
                           first | (operand & ~segment)};
    int source = sources[op.funct3 - 4];
    bool isInside = op.funct3 == 4 ? source >= first : source <= last;
    if (!isInside || unsigned(source) >= warp.machine->configuration.lanes) source = lane;
    warp.registers[op.rd][lane] = warp.mask >> source & 1 ? values[source] : 0;
  });
}

enum : unsigned { kFlags = 1, kRounding, kFloatControl, kScratch = 0x340 };

uint64_t readRegister(const Warp& warp, unsigned lane, unsigned number) {
  const Configuration& sizes = warp.machine->configuration;
  uint64_t active = 0;
  switch (number) {
    case kFlags:
      return 0;
    case kRounding:
      return warp.rounding;
    case kFloatControl:
      return warp.rounding << 5;
    case kScratch:
      return warp.core->scratch;
    case 0xB00:  // Each instruction counts as a cycle.
    case 0xB02:
      return warp.machine->report.instructions;
    case 0xCC0:
      return lane;
    case 0xCC1:
      return warp.id;
    case 0xCC2:
      return warp.core->id;
    case 0xCC3:
      for (unsigned id = 0; id < sizes.warps; id++)
        active |= uint64_t(warp.core->warps[id].mask != 0) << id;
      return active;
    case 0xCC4:
      return warp.mask;
    case 0xF14:
      return warp.thread(lane);
    case 0xFC0:
      return sizes.lanes;
    case 0xFC1:
      return sizes.warps;
    case 0xFC2:
      return sizes.cores;
    case 0xFC3:
      return kStackTop;
    default:
      throw Fault{Report::kInstruction,
                  "the device lacks the control register " + hexadecimal(number)};
  }
}

void accessRegister(Warp& warp, const Operation& op) {
  unsigned number = op.word >> 20, kind = op.funct3 & 3;
  uint64_t given = op.funct3 & 4 ? op.rs1 : warp.scalar(op.rs1), old = 0;
  warp.forLanes(
      [&](unsigned lane) { warp.registers[op.rd][lane] = old = readRegister(warp, lane, number); });
  if (kind != 1 && !op.rs1) return;
  uint64_t value = kind == 1 ? given : kind == 2 ? old | given : old & ~given;
  if (number == kScratch)
    warp.core->scratch = value;
  else if (number == kRounding || number == kFloatControl)
    warp.rounding = value >> (number == kRounding ? 0 : 5) & 7;
  else if (number != kFlags)
    refuse(warp, op);
}

}  // namespace

void addWarpInstructions(Instructions& table) {
  constexpr Encoding kCustom = opcode(0x0B);
  unsigned funct3 = 0;
  for (auto* run : {setMask, spawn, split, join, barrier, predicate})
    table.push_back({kCustom.funct7(0).funct3(funct3++), Format::R, run});
  for (funct3 = 0; funct3 < 8; funct3++) {
    table.push_back({kCustom.funct7(1).funct3(funct3), Format::R, funct3 < 4 ? vote : shuffle});
    if (funct3 % 4) table.push_back({opcode(0x73).funct3(funct3), Format::I, accessRegister});
  }
}

}  // namespace anywarp::vortex
