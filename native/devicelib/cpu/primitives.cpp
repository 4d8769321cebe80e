// The primitives on the CPU. They are linked last, once each has been given the block's state.
#include "devices/cpu/kernel_abi.h"
#include "library.h"

using anywarp::cpu::BlockState;
using anywarp::cpu::WarpOperation;

#define ANYWARP_AXES(name, field)                                                           \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_x(BlockState* state) { return state->field[0]; } \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_y(BlockState* state) { return state->field[1]; } \
  ANYWARP_LIBRARY unsigned __anywarp_##name##_z(BlockState* state) { return state->field[2]; }
ANYWARP_AXES(thread, thread)
ANYWARP_AXES(block, block)
ANYWARP_AXES(block_size, blockSize)
ANYWARP_AXES(grid_size, gridSize)

ANYWARP_LIBRARY unsigned __anywarp_lane(BlockState* state) { return state->lane; }

// Vector code calls this before it runs a function for one of its lanes.
ANYWARP_LIBRARY void __anywarp_enter_thread(BlockState* state, unsigned x, unsigned y, unsigned z) {
  state->thread[0] = x, state->thread[1] = y, state->thread[2] = z;
  state->lane = ((z * state->blockSize[1] + y) * state->blockSize[0] + x) % 32;
}

ANYWARP_LIBRARY unsigned __anywarp_sweep(BlockState* state) { return state->sweep; }

// Volatile, so that a fault names the right block.
ANYWARP_LIBRARY void __anywarp_enter_block(BlockState* state, unsigned x) {
  *static_cast<volatile unsigned*>(state->block) = x;
}

ANYWARP_LIBRARY void* __anywarp_variable(BlockState* state, unsigned index) {
  return state->variables[index];
}

ANYWARP_LIBRARY char* __anywarp_shared_memory(BlockState* state) { return state->shared; }

static bool liesIn(const char* pointer, const char* start, unsigned long bytes) {
  return (unsigned long)pointer - (unsigned long)start < bytes;
}

ANYWARP_LIBRARY int __anywarp_is_shared(BlockState* state, const char* pointer) {
  return liesIn(pointer, state->shared, state->sharedBytes);
}

ANYWARP_LIBRARY int __anywarp_is_private(BlockState* state, const char* pointer) {
  return liesIn(pointer, state->scratch, state->scratchBytes) ||
         liesIn(pointer, state->stacks, state->stackBytes);
}

// A block never leaves its core, so only the compiler could reorder its accesses.
ANYWARP_LIBRARY void __anywarp_fence_block(BlockState*) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
ANYWARP_LIBRARY void __anywarp_fence_device(BlockState*) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
ANYWARP_LIBRARY void __anywarp_fence_system(BlockState*) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

ANYWARP_LIBRARY int __anywarp_printf(BlockState* state, const char* format, const char* arguments) {
  return state->services->print(state, format, arguments);
}

ANYWARP_LIBRARY void __anywarp_assert_failed(BlockState* state, const char* condition,
                                             const char* file, unsigned line,
                                             const char* function) {
  state->services->assertFailed(state, condition, file, line, function);
}

ANYWARP_LIBRARY void __anywarp_trap(BlockState* state) { state->services->trap(state, "trapped"); }

ANYWARP_LIBRARY void __anywarp_bad_call(BlockState* state) {
  state->services->trap(state, "called through a pointer that is not a device function of that type");
}

ANYWARP_LIBRARY long long __anywarp_clock(BlockState* state) { return state->services->clock(); }

ANYWARP_LIBRARY long long __anywarp_nanoseconds(BlockState* state) {
  return state->services->clock();
}

ANYWARP_LIBRARY unsigned __anywarp_multiprocessor(BlockState* state) { return state->core; }
ANYWARP_LIBRARY unsigned __anywarp_multiprocessors(BlockState* state) { return state->cores; }

ANYWARP_LIBRARY unsigned __anywarp_dynamic_shared_bytes(BlockState* state) {
  return state->dynamicSharedBytes;
}

ANYWARP_LIBRARY void* __anywarp_malloc(BlockState* state, unsigned long bytes) {
  return state->services->allocate(state, bytes);
}

ANYWARP_LIBRARY void __anywarp_free(BlockState* state, void* pointer) {
  state->services->release(state, pointer);
}

ANYWARP_LIBRARY unsigned* __anywarp_grid_counter(BlockState* state) { return state->gridCounter; }

ANYWARP_LIBRARY void __anywarp_let_blocks_run(BlockState* state, const unsigned* counter,
                                              unsigned before) {
  while ((__atomic_load_n(counter, __ATOMIC_RELAXED) ^ before) >> 31 == 0)
    state->services->stall(state);
}

ANYWARP_LIBRARY void __anywarp_pause(BlockState* state) { state->services->pause(state); }

// CUDA allows a sleep to take no time at all.
ANYWARP_LIBRARY void __anywarp_sleep(BlockState*, unsigned) {}

// The rest are for cpu-threads; the vectoriser lowers them itself.

ANYWARP_LIBRARY void __anywarp_barrier(BlockState* state) { state->services->barrier(state, 0); }

ANYWARP_LIBRARY unsigned __anywarp_barrier_count(BlockState* state, int predicate) {
  return state->services->barrier(state, predicate);
}

ANYWARP_LIBRARY void __anywarp_sync_warp(BlockState* state, unsigned mask) {
  state->services->meet(state, WarpOperation::Sync, mask, 0, 0);
}

ANYWARP_LIBRARY unsigned __anywarp_ballot(BlockState* state, unsigned mask, int predicate) {
  return state->services->meet(state, WarpOperation::Ballot, mask, predicate, 0);
}

ANYWARP_LIBRARY unsigned __anywarp_read_lane(BlockState* state, unsigned mask, unsigned value,
                                             unsigned lane) {
  return state->services->meet(state, WarpOperation::ReadLane, mask, value, lane);
}

ANYWARP_LIBRARY unsigned __anywarp_converge(BlockState* state, unsigned site) {
  return state->services->converge(state, site);
}

ANYWARP_LIBRARY void __anywarp_yield(BlockState* state) { state->services->yield(state); }
