// What compiled CPU kernels and the runtime agree on. Both sides come from one installation, so
// this may change freely. The device library includes it too, hence no standard headers.
#pragma once

namespace anywarp::cpu {

// Slack on both sides of shared and private memory, where a GPU would forgive a small overrun.
// The code of anywarp/targets/cpu/vector/memory.py reads it for lanes that are masked off.
constexpr unsigned long kMargin = 64 << 10;

struct BlockState;
struct Probes;

enum class WarpOperation : unsigned { Sync, Ballot, ReadLane };

struct Services {
  int (*print)(BlockState*, const char* format, const char* arguments);
  void (*assertFailed)(BlockState*, const char* condition, const char* file, unsigned line,
                       const char* function);
  void (*trap)(BlockState*, const char* reason);
  long long (*clock)();
  void* (*allocate)(BlockState*, unsigned long bytes);
  void (*release)(BlockState*, void* pointer);
  // Says that the block is waiting for another.
  void (*stall)(BlockState*);
  // The same, if the other has certainly started.
  void (*pause)(BlockState*);

  // These suspend the calling thread, so only cpu-threads has them.
  unsigned (*barrier)(BlockState*, int predicate);
  unsigned (*meet)(BlockState*, WarpOperation, unsigned mask, unsigned value, unsigned lane);
  unsigned (*converge)(BlockState*, unsigned site);
  void (*yield)(BlockState*);
};

struct BlockState {
  unsigned thread[3], lane;
  unsigned block[3], blockSize[3], gridSize[3];
  unsigned sweep;  // How many blocks along x one call runs, if the kernel sweeps.
  void* const* variables;
  const Services* services;
  char *shared, *scratch, *stacks;
  unsigned long sharedBytes, scratchBytes, stackBytes;
  unsigned* gridCounter;  // Null unless the launch is cooperative.
  unsigned dynamicSharedBytes, core, cores;
  Probes* probes;  // Null unless the kernel is checked.

  unsigned long blockNumber() const {
    return ((unsigned long)block[2] * gridSize[1] + block[1]) * gridSize[0] + block[0];
  }
};

// Runs a whole block under cpu, and one thread under cpu-threads.
using KernelEntry = void(BlockState* state, const char* arguments, char* shared, char* scratch);

}  // namespace anywarp::cpu
