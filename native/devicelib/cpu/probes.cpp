// The calls that `anywarp check` adds to a kernel.
#include "devices/cpu/check/probes_abi.h"
#include "devices/cpu/kernel_abi.h"
#include "library.h"

using anywarp::cpu::BlockState;

ANYWARP_LIBRARY unsigned __anywarp_probe_thread(BlockState* state) {
  const unsigned *index = state->thread, *size = state->blockSize;
  return (index[2] * size[1] + index[1]) * size[0] + index[0];
}

ANYWARP_LIBRARY char* __anywarp_probe_read(BlockState* state, unsigned site, unsigned thread,
                                           char* address) {
  return state->probes->read(state->probes, site, thread, address);
}

ANYWARP_LIBRARY char* __anywarp_probe_write(BlockState* state, unsigned site, unsigned thread,
                                            char* address, unsigned long value) {
  return state->probes->write(state->probes, site, thread, address, value);
}

ANYWARP_LIBRARY char* __anywarp_probe_span(BlockState* state, unsigned site, unsigned thread,
                                           char* address, unsigned long bytes, const char* source) {
  return state->probes->span(state->probes, site, thread, address, bytes, source);
}

// For an object that no other thread can touch, only the bounds matter.
ANYWARP_LIBRARY char* __anywarp_probe_bounds(BlockState* state, unsigned site, unsigned thread,
                                             char* address, unsigned long bytes, char* object,
                                             unsigned long objectBytes) {
  unsigned long offset = (unsigned long)address - (unsigned long)object;
  if (__builtin_expect(bytes <= objectBytes && offset <= objectBytes - bytes, 1)) return address;
  return state->probes->stray(state->probes, site, thread, offset, bytes);
}

ANYWARP_LIBRARY void __anywarp_probe_event(BlockState* state, unsigned site, unsigned thread,
                                           char* address) {
  state->probes->event(state->probes, site, thread, address);
}
