// The barriers of cooperative groups that span several warps or blocks.
#include "library.h"

extern "C" {
int __anywarp_target();
void __anywarp_fence_block(), __anywarp_fence_device();
void __anywarp_let_blocks_run(const unsigned* counter, unsigned before);
}

namespace {

constexpr unsigned kPhase = 1u << 31;
constexpr int kCpu = 0;

// The members' additions sum to 2^31: the last flips the top bit and leaves the counter ready.
unsigned arrive(unsigned* counter, unsigned member, unsigned members) {
  return __atomic_fetch_add(counter, member == 0 ? kPhase - (members - 1) : 1, __ATOMIC_RELAXED);
}

void spin(const volatile unsigned* counter, unsigned before) {
  while (((*counter ^ before) & kPhase) == 0) {
  }
}

}  // namespace

ANYWARP_LIBRARY void __anywarp_meet_warps(unsigned* counter, unsigned member, unsigned members) {
  __anywarp_fence_block();
  spin(counter, arrive(counter, member, members));
  __anywarp_fence_block();
}

ANYWARP_LIBRARY void __anywarp_meet_blocks(unsigned* counter, unsigned member, unsigned members) {
  __anywarp_fence_device();
  unsigned before = arrive(counter, member, members);
  // A loop that polls would keep the kernel from being vectorised.
  __anywarp_target() == kCpu ? __anywarp_let_blocks_run(counter, before) : spin(counter, before);
  __anywarp_fence_device();
}
