// The device memory in which kernels note the work that they start. The device library includes it.
#pragma once

namespace anywarp {

// Followed by `bytes` of arguments, and then by the next entry.
struct alignas(64) LoggedWork {
  enum Kind : unsigned { Nothing, Launch, Copy, Fill };

  Kind kind;
  unsigned isTail, bytes;
  unsigned grid[3], block[3], sharedBytes;
  unsigned long kernel;
};

// The arguments of a copy or a fill.
struct LoggedTransfer {
  char *to, *from;
  unsigned long toPitch, fromPitch, width, height, value;
};

struct LaunchLog {
  static constexpr unsigned long kCapacity = 64 << 20, kLargestEntry = 64 << 10;

  unsigned long used;  // Beyond the capacity if work was lost.
  int device, devices;
  alignas(64) char properties[2048];
  // Where an entry goes that does not fit.
  alignas(64) char overflow[kLargestEntry];
  alignas(64) char entries[kCapacity];
};

}  // namespace anywarp
