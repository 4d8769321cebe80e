// Vortex's driver API and memory map, as the runtime and our simulator both need them.
#pragma once

#include <cstdint>

namespace anywarp::vortex {

enum Capability : uint32_t { kLanes = 1, kWarps, kCores, kMemoryBytes = 5, kLocalBytes, kIsa };
enum Access : int { kRead = 1, kWrite = 2 };

// The bits of kIsa.
constexpr uint64_t extension(char letter) { return 1ull << (letter - 'A'); }
constexpr uint64_t kWidthBits = 3ull << 30, kRv64 = 2ull << 30;
constexpr uint64_t kLocalMemory = 1ull << 36, kZicond = 1ull << 37;

// Stacks grow down from kStackTop, one below the other, and local memory lies above it.
constexpr uint64_t kHeapStart = 0x10000, kImageStart = 0x180000000, kStackTop = 0x1FFFF0000;
constexpr uint64_t kPageBytes = 4096;

constexpr char kStackSetting[] = "ANYWARP_VORTEX_STACK_BYTES";
constexpr long kUsualStack = 8 << 10, kLeastStack = 1 << 10, kMostStack = 1 << 20;

// A .vxbin starts with this.
struct ImageHeader {
  uint64_t start, end;
};

// What our simulator's `anywarp_vx_report` says of the last run, or of why it did not open.
struct Report {
  enum Fault : uint32_t { kNone, kAddress, kAlignment, kInstruction, kStack, kControl };

  uint64_t instructions, laneInstructions, splits, divergentSplits, predicates;
  Fault fault;
  char reason[256];
};

}  // namespace anywarp::vortex
