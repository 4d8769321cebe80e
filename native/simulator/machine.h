// Cores and warps, and the loop that runs them. It models what programs compute, not time.
#pragma once

#include <string>
#include <vector>

#include "memory.h"

namespace anywarp::vortex {

constexpr unsigned kMostLanes = 32;

struct Configuration {
  unsigned cores, warps, lanes, localBytes, stackBytes;
};

// Ends a run.
struct Fault {
  Report::Fault kind;
  std::string reason;
};

std::string hexadecimal(uint64_t number);

class Machine;
struct Warp;

// One decoded instruction. Registers are rows of `Warp::registers`.
struct Operation {
  void (*run)(Warp&, const Operation&);
  uint8_t rd, rs1, rs2, rs3, funct3;
  uint32_t word;
  int64_t immediate;
};

Operation decode(uint32_t word);

struct Core {
  unsigned id;
  Zeroed<char> local;
  Warp* warps;
  uint64_t scratch;  // The CSR that holds the arguments' address.
};

struct Warp {
  // Writes to x0 go to a row that nothing reads.
  static constexpr unsigned kFirstFloat = 32, kDiscard = 64, kNoBarrier = ~0u;

  // An entry of the reconvergence stack.
  struct Parting {
    uint32_t together, waiting;
    uint64_t resume;
  };

  template <class Visit>
  void forLanes(Visit visit) const {
    for (uint32_t left = mask; left; left &= left - 1) visit(unsigned(__builtin_ctz(left)));
  }

  template <class Test>
  uint32_t lanesWhere(Test test) const {
    uint32_t found = 0;
    forLanes([&](unsigned lane) { found |= uint32_t(bool(test(lane))) << lane; });
    return found;
  }

  uint64_t scalar(unsigned row) const { return registers[row][31 - __builtin_clz(mask)]; }
  unsigned thread(unsigned lane) const;
  // The memory that a lane's access names.
  char* reach(unsigned lane, const Operation& access, unsigned bytes, Access kind);

  Machine* machine;
  Core* core;
  unsigned id, barrier, rounding;
  uint32_t mask, reserving;
  uint64_t pc;  // Of the next instruction, while one runs.
  std::vector<Parting> partings;
  uint64_t registers[kDiscard + 1][kMostLanes], reserved[kMostLanes];
};

class Machine {
 public:
  explicit Machine(const Configuration& configuration);

  void start(const Memory::Buffer& image, uint64_t arguments);
  // Gives each warp a turn. Returns false once all have ended, and throws a Fault.
  bool advance();
  char* reachRarely(Warp& warp, unsigned lane, const Operation& access, uint64_t address,
                    unsigned bytes, Access kind);

  const Configuration configuration;
  const uint64_t stacksStart;
  Memory memory;
  Report report = {};

 private:
  void takeTurn(Warp& warp);

  std::vector<Core> cores_;
  std::vector<Warp> warps_;
  std::vector<Operation> code_;
  uint64_t codeStart_ = 0;
  char ignored_[8];
};

inline unsigned Warp::thread(unsigned lane) const {
  return (core->id * machine->configuration.warps + id) * machine->configuration.lanes + lane;
}

inline char* Warp::reach(unsigned lane, const Operation& access, unsigned bytes, Access kind) {
  constexpr unsigned kStackPointer = 2;
  uint64_t address = registers[access.rs1][lane] + access.immediate;
  char* found = nullptr;
  if (address % bytes == 0) {
    uint64_t stack = machine->configuration.stackBytes;
    if (address - kStackTop < machine->configuration.localBytes)
      return &core->local[address - kStackTop];
    bool isOnStack = address >= machine->stacksStart || access.rs1 == kStackPointer;
    if (!isOnStack || kStackTop - 1 - thread(lane) * stack - address < stack)
      found = machine->memory.find(address, bytes, kind);
  }
  return found ? found : machine->reachRarely(*this, lane, access, address, bytes, kind);
}

}  // namespace anywarp::vortex
