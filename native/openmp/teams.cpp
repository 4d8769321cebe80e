// Parallel regions and synchronisation.
#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "libgomp.h"

// Clang's lock for the critical section that has no name.
extern "C"
    __attribute__((weak,
                   visibility("default"))) void* unnamedLock __asm__(".gomp_critical_user_.var");

namespace {

constexpr int kMostVariables = 512;

struct Region {
  void* body;
  int count;
  void* variables[kMostVariables];
};

thread_local unsigned nextThreads, nextBinding;

// The body takes one word for each captured variable, and never looks at further arguments.
template <size_t... index>
void callWith(const Region& region, std::index_sequence<index...>) {
  int32_t thread = 0;
  using Body = void (*)(int32_t*, int32_t*, decltype(index, (void*)nullptr)...);
  reinterpret_cast<Body>(region.body)(&thread, &thread, region.variables[index]...);
}

void runRegion(void* data) {
  const Region& region = *static_cast<Region*>(data);
  if (region.count <= 32) return callWith(region, std::make_index_sequence<32>());
  callWith(region, std::make_index_sequence<kMostVariables>());
}

Region capture(void* body, int count, va_list variables) {
  if (count > kMostVariables) {
    fprintf(stderr, "anywarp: error: an OpenMP region uses over %d variables\n", kMostVariables);
    abort();
  }
  Region region{body, count, {}};
  for (int i = 0; i < count; i++) region.variables[i] = va_arg(variables, void*);
  return region;
}

}  // namespace

extern "C" {

int32_t __kmpc_global_thread_num(void*) { return 0; }
void __kmpc_push_num_threads(ANYWARP_UNUSED_PLACE, int32_t threads) { nextThreads = threads; }
void __kmpc_push_proc_bind(ANYWARP_UNUSED_PLACE, int32_t binding) { nextBinding = binding; }

void __kmpc_fork_call(void*, int32_t count, void* body, ...) {
  va_list variables;
  va_start(variables, body);
  Region region = capture(body, count, variables);
  va_end(variables);
  GOMP_parallel(runRegion, &region, std::exchange(nextThreads, 0), std::exchange(nextBinding, 0));
}

void __kmpc_serialized_parallel(ANYWARP_UNUSED_PLACE) {
  nextThreads = nextBinding = 0;
  GOMP_parallel_start([](void*) {}, nullptr, 1);
}
void __kmpc_end_serialized_parallel(ANYWARP_UNUSED_PLACE) { GOMP_parallel_end(); }

// num_teams is an upper bound, and on the host one team can use every core.
void __kmpc_push_num_teams(ANYWARP_UNUSED_PLACE, int32_t, int32_t) {}
void __kmpc_fork_teams(void*, int32_t count, void* body, ...) {
  va_list variables;
  va_start(variables, body);
  Region region = capture(body, count, variables);
  va_end(variables);
  runRegion(&region);
}

void __kmpc_barrier(ANYWARP_UNUSED_PLACE) { GOMP_barrier(); }
void __kmpc_flush(void*) { std::atomic_thread_fence(std::memory_order_seq_cst); }

int32_t __kmpc_master(ANYWARP_UNUSED_PLACE) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(ANYWARP_UNUSED_PLACE) {}
int32_t __kmpc_masked(ANYWARP_UNUSED_PLACE, int32_t chosen) {
  return omp_get_thread_num() == chosen;
}
void __kmpc_end_masked(ANYWARP_UNUSED_PLACE) {}
int32_t __kmpc_single(ANYWARP_UNUSED_PLACE) { return GOMP_single_start(); }
void __kmpc_end_single(ANYWARP_UNUSED_PLACE) {}
void __kmpc_ordered(ANYWARP_UNUSED_PLACE) { GOMP_ordered_start(); }
void __kmpc_end_ordered(ANYWARP_UNUSED_PLACE) { GOMP_ordered_end(); }

void __kmpc_critical(ANYWARP_UNUSED_PLACE, void** lock) {
  lock == &unnamedLock ? GOMP_critical_start() : GOMP_critical_name_start(lock);
}
void __kmpc_critical_with_hint(ANYWARP_UNUSED_PLACE, void** lock, uint32_t) {
  __kmpc_critical(nullptr, 0, lock);
}
void __kmpc_end_critical(ANYWARP_UNUSED_PLACE, void** lock) {
  lock == &unnamedLock ? GOMP_critical_end() : GOMP_critical_name_end(lock);
}

// The answer 1 tells each thread to add its own part to the result.
int32_t __kmpc_reduce_nowait(ANYWARP_UNUSED_PLACE, int32_t, size_t, void*, void*, void** lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce_nowait(ANYWARP_UNUSED_PLACE, void** lock) { GOMP_critical_name_end(lock); }
int32_t __kmpc_reduce(ANYWARP_UNUSED_PLACE, int32_t, size_t, void*, void*, void** lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce(ANYWARP_UNUSED_PLACE, void** lock) {
  GOMP_critical_name_end(lock);
  GOMP_barrier();
}

void __kmpc_copyprivate(ANYWARP_UNUSED_PLACE, size_t, void* own, void (*copy)(void*, void*),
                        int32_t isSource) {
  // libgomp broadcasts from a thread of its choice, so that thread lends the source a slot.
  void* lent = nullptr;
  void** slot = static_cast<void**>(GOMP_single_copy_start());
  if (!slot) GOMP_single_copy_end(slot = &lent);
  if (isSource) *slot = own;
  GOMP_barrier();
  if (!isSource) copy(own, *slot);
  GOMP_barrier();
}
}
