// Worksharing loops. Clang numbers a loop's iterations upwards in steps of one, ends included.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "libgomp.h"

namespace {

enum Schedule {
  kStaticChunked = 33,
  kStatic = 34,
  kDynamic = 35,
  kGuided = 36,
  kRuntime = 37,
  kStaticSimd = 45,
  kOrderedOffset = 32,
  kDistributeChunked = 91,
  kDistribute = 92,
  kWithoutModifiers = 0xFF,
};

template <class T, class Step>
void divideStatically(int schedule, int32_t* isLast, T* lower, T* upper, Step* stride, Step size) {
  schedule &= kWithoutModifiers;
  bool isAlone = schedule >= kDistributeChunked;
  Count threads = isAlone ? 1 : omp_get_num_threads(), self = isAlone ? 0 : omp_get_thread_num();
  Count total = *upper < *lower ? 0 : Count(*upper) - Count(*lower) + 1, first, count;
  if (schedule == kStatic || schedule == kDistribute || schedule == kStaticSimd) {
    first = self * (total / threads) + std::min(self, total % threads);
    count = total / threads + (self < total % threads);
    *isLast = count && first + count == total;
    *stride = total;
  } else {
    count = std::clamp<Count>(std::max<Step>(size, 1), 1, std::max<Count>(total, 1));
    Count chunks = (total + count - 1) / count;
    first = std::min(self * count, total);
    *isLast = total && (chunks - 1) % threads == self;
    *stride = count * std::min(threads, chunks);
  }
  *upper = Count(*lower) + first + count - 1;
  *lower = Count(*lower) + first;
}

// A loop whose chunks libgomp hands out. Its body may hold further parallel regions and loops.
struct Loop {
  Loop* outer;
  Count base, total, first, end;
  bool isOrdered, hasChunk, isFresh;
};

thread_local Loop* innermost;

void startLoop(int schedule, Count base, Count total, long long size) {
  schedule &= kWithoutModifiers;
  bool isOrdered = schedule > kStaticChunked + kOrderedOffset - 1;
  if (isOrdered) schedule -= kOrderedOffset;
  Loop& loop = *static_cast<Loop*>(malloc(sizeof(Loop)));
  loop = {std::exchange(innermost, &loop), base, total, 0, 0, isOrdered, false, true};
  if (schedule == kRuntime) {
    auto* start = isOrdered ? GOMP_loop_ull_ordered_runtime_start : GOMP_loop_ull_runtime_start;
    loop.hasChunk = start(true, 0, total, 1, &loop.first, &loop.end);
    return;
  }
  auto* start = isOrdered ? GOMP_loop_ull_ordered_static_start : GOMP_loop_ull_static_start;
  if (schedule == kDynamic)
    start = isOrdered ? GOMP_loop_ull_ordered_dynamic_start : GOMP_loop_ull_dynamic_start;
  if (schedule == kGuided)
    start = isOrdered ? GOMP_loop_ull_ordered_guided_start : GOMP_loop_ull_guided_start;
  bool isChunked = schedule == kDynamic || schedule == kGuided || schedule == kStaticChunked;
  Count chunk = isChunked ? std::max(size, 1LL) : 0;
  loop.hasChunk = start(true, 0, total, 1, chunk, &loop.first, &loop.end);
}

template <class T, class Step>
int nextChunk(int32_t* isLast, T* lower, T* upper, Step* stride) {
  Loop& loop = *innermost;
  // The entry points for a schedule chosen at run time continue a loop of any schedule.
  auto* next = loop.isOrdered ? GOMP_loop_ull_ordered_runtime_next : GOMP_loop_ull_runtime_next;
  if (!std::exchange(loop.isFresh, false)) loop.hasChunk = next(&loop.first, &loop.end);
  if (!loop.hasChunk) {
    GOMP_loop_end_nowait();
    free(std::exchange(innermost, loop.outer));
    return 0;
  }
  *lower = loop.base + loop.first, *upper = loop.base + loop.end - 1, *stride = 1;
  *isLast = loop.end == loop.total;
  return 1;
}

}  // namespace

#define ANYWARP_LOOPS(suffix, T, Step)                                                          \
  void __kmpc_for_static_init_##suffix(ANYWARP_UNUSED_PLACE, int32_t schedule, int32_t* isLast, \
                                       T* lower, T* upper, Step* stride, Step, Step size) {     \
    divideStatically(schedule, isLast, lower, upper, stride, size);                             \
  }                                                                                             \
  void __kmpc_dispatch_init_##suffix(ANYWARP_UNUSED_PLACE, int32_t schedule, T lower, T upper,  \
                                     Step, Step size) {                                         \
    startLoop(schedule, lower, upper < lower ? 0 : Count(upper) - Count(lower) + 1, size);      \
  }                                                                                             \
  int __kmpc_dispatch_next_##suffix(ANYWARP_UNUSED_PLACE, int32_t* isLast, T* lower, T* upper,  \
                                    Step* stride) {                                             \
    return nextChunk(isLast, lower, upper, stride);                                             \
  }                                                                                             \
  void __kmpc_dispatch_fini_##suffix(ANYWARP_UNUSED_PLACE) {}

extern "C" {
ANYWARP_LOOPS(4, int32_t, int32_t)
ANYWARP_LOOPS(4u, uint32_t, int32_t)
ANYWARP_LOOPS(8, int64_t, int64_t)
ANYWARP_LOOPS(8u, uint64_t, int64_t)
void __kmpc_for_static_fini(ANYWARP_UNUSED_PLACE) {}
void __kmpc_dispatch_deinit(ANYWARP_UNUSED_PLACE) {}
}
