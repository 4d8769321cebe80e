// What the runtime and a SPIR-V or Vortex kernel agree on. anywarp/passes/launch_words.py and
// mailbox.py are the other half.
#pragma once

#include <cstdint>

namespace anywarp::batched {

// The arguments follow it.
struct LaunchHeader {
  char *constants, *mailbox, *spilled;
  uint32_t gridSize[3], firstBlock;
  uint16_t blockSize[3], dynamicSharedBytes;
};

// The letters follow it.
struct Mailbox {
  static constexpr uint32_t kCapacity = 8 << 20;
  // A fault that is not a CUDA error.
  static constexpr uint32_t kLoopCutShort = 1;

  uint32_t fault, used;
  const char* reason;
  uint32_t firstLost;  // With its bits flipped, so that zero means none.
};

// Its arguments follow it, and then copies of the texts that are not among the kernel's constants.
struct Letter {
  uint32_t bytes, isError;
  const char* format;
};

}  // namespace anywarp::batched
