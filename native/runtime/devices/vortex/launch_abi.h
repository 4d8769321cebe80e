// What the runtime, a kernel's scheduler and anywarp/targets/vortex/scheduling.py agree on.
#pragma once

namespace anywarp::vortex {

constexpr unsigned kMostHardwareWarps = 256;

// The argument buffer starts with this. A LaunchHeader and the kernel's arguments follow.
struct LaunchPrefix {
  unsigned long kernel;  // Its place in the image.
  char* scratch;
  unsigned long scratchBytesOfCore;
};

// The threads of a CUDA warp, by what they wait for.
struct WarpRecord {
  unsigned live, runnable, spinning, meeting, converging, atBarrier, patience;
};

// A core's scratch memory. A frame follows for each thread, in whole warps.
struct alignas(4096) BlockRecord {
  unsigned long tallies[2][kMostHardwareWarps];
  WarpRecord warps[32];
};

}  // namespace anywarp::vortex
