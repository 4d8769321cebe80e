#include "machine.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>

namespace anywarp::vortex {
namespace {

// Short enough to interleave warps, and long enough for an lr to reach its sc.
constexpr unsigned kTurnLength = 97;
constexpr uint64_t kConsole = 0x40, kConsoleSlots = 64, kExitCode = 0x88;
// Hardware does not clear its registers, so code must not count on it.
constexpr int kGarbage = 0xA5;

}  // namespace

std::string hexadecimal(uint64_t number) {
  char text[24];
  snprintf(text, sizeof text, "0x%" PRIx64, number);
  return text;
}

Machine::Machine(const Configuration& c)
    : configuration(c),
      stacksStart(kStackTop - uint64_t(c.cores) * c.warps * c.lanes * c.stackBytes) {
  uint64_t firstPage = stacksStart - stacksStart % kPageBytes;
  if (stacksStart <= kImageStart || stacksStart > kStackTop ||
      !memory.reserve(firstPage, kStackTop - firstPage, kRead | kWrite))
    throw Fault{Report::kStack, "there is no room for the stacks of so many threads"};
  warps_.resize(c.cores * c.warps);
  for (unsigned id = 0; id < c.cores; id++)
    cores_.push_back({id, zeroed<char>(c.localBytes + 8), &warps_[id * c.warps], 0});
}

void Machine::start(const Memory::Buffer& image, uint64_t arguments) {
  report = {};
  codeStart_ = image.address;
  code_.resize(image.bytes / 4, decode(0));
  for (size_t index = 0; index < code_.size(); index++) {
    uint32_t word;
    memcpy(&word, &image.data[4 * index], 4);
    if (code_[index].word != word) code_[index] = decode(word);
  }
  for (Core& core : cores_) {
    core.scratch = arguments;
    for (unsigned id = 0; id < configuration.warps; id++) {
      Warp& warp = core.warps[id];
      warp = {this, &core, id, Warp::kNoBarrier, 0, id == 0, 0, codeStart_, {}, {}, {}};
      memset(warp.registers[1], kGarbage, sizeof warp.registers - sizeof warp.registers[0]);
    }
  }
}

bool Machine::advance() {
  bool isAlive = false, hasRun = false;
  for (Warp& warp : warps_) {
    isAlive |= warp.mask != 0;
    if (!warp.mask || warp.barrier != Warp::kNoBarrier) continue;
    hasRun = true;
    try {
      takeTurn(warp);
    } catch (Fault& fault) {
      fault.reason += " (pc " + hexadecimal(warp.pc - 4) + ", core " +
                      std::to_string(warp.core->id) + ", warp " + std::to_string(warp.id) + ")";
      throw;
    }
  }
  if (isAlive && !hasRun)
    throw Fault{Report::kControl, "warps wait at a barrier that no other warp can reach"};
  return isAlive;
}

void Machine::takeTurn(Warp& warp) {
  // Other warps may have written anywhere since.
  warp.reserving = 0;
  uint32_t counted = 0, lanes = 0;
  for (unsigned left = kTurnLength; left && warp.mask && warp.barrier == Warp::kNoBarrier; left--) {
    uint64_t offset = warp.pc - codeStart_;
    warp.pc += 4;
    if (offset % 4 || offset / 4 >= code_.size())
      throw Fault{Report::kInstruction, "it jumped out of its code"};
    if (warp.mask != counted) lanes = __builtin_popcount(counted = warp.mask);
    report.instructions++;
    report.laneInstructions += lanes;
    const Operation& operation = code_[offset / 4];
    operation.run(warp, operation);
  }
}

char* Machine::reachRarely(Warp& warp, unsigned lane, const Operation& access, uint64_t address,
                           unsigned bytes, Access kind) {
  if (kind == kWrite && bytes == 1 && address - kConsole < kConsoleSlots)
    return putchar(char(warp.registers[access.rs2][lane])), ignored_;
  if (kind == kWrite && address == kExitCode) return ignored_;
  std::string what = "lane " + std::to_string(lane) + (kind == kRead ? " read " : " wrote ") +
                     std::to_string(bytes) + " bytes at " + hexadecimal(address);
  if (address % bytes) throw Fault{Report::kAlignment, what + ", which is misaligned"};
  if (address < kStackTop && (address >= stacksStart || access.rs1 == 2))
    throw Fault{Report::kStack, "a stack overflow: " + what + ", outside its stack of " +
                                    std::to_string(configuration.stackBytes) + " bytes"};
  throw Fault{Report::kAddress, what + ", where it may not"};
}

}  // namespace anywarp::vortex
