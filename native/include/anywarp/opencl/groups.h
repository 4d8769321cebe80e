// OpenCL C's work-items, work-groups and sub-groups. They are threads, blocks and warps.
#pragma once

#include <anywarp/opencl/memory.h>

namespace anywarp::opencl {

#define ANYWARP_PER_AXIS(name, primitive, beyond)    \
  inline ulong name(uint axis) {                     \
    return axis == 0   ? __anywarp_##primitive##_x() \
           : axis == 1 ? __anywarp_##primitive##_y() \
           : axis == 2 ? __anywarp_##primitive##_z() \
                       : beyond;                     \
  }
ANYWARP_PER_AXIS(get_local_id, thread, 0)
ANYWARP_PER_AXIS(get_group_id, block, 0)
ANYWARP_PER_AXIS(get_local_size, block_size, 1)
ANYWARP_PER_AXIS(get_enqueued_local_size, block_size, 1)
ANYWARP_PER_AXIS(get_num_groups, grid_size, 1)
#undef ANYWARP_PER_AXIS

inline ulong get_global_offset(uint) { return 0; }
inline ulong get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
inline ulong get_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
inline uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }
inline uint get_local_linear_id() {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}
inline ulong get_global_linear_id() {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0);
}

inline uint groupSize() { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
inline uint get_max_sub_group_size() { return 32; }
inline uint get_num_sub_groups() { return (groupSize() + 31) / 32; }
inline uint get_enqueued_num_sub_groups() { return get_num_sub_groups(); }
inline uint get_sub_group_id() { return get_local_linear_id() / 32; }
inline uint get_sub_group_local_id() { return __anywarp_lane(); }
inline uint get_sub_group_size() {
  return groupSize() % 32 ? min(groupSize() - 32 * get_sub_group_id(), 32u) : 32;
}
inline uint lanes() { return ~0u >> (32 - get_sub_group_size()); }

inline void barrier(uint = 0, int = 0) { __anywarp_barrier(); }
inline void work_group_barrier(uint, int = 0) { barrier(); }
inline void sub_group_barrier(uint, int = 0) { __anywarp_sync_warp(lanes()); }

template <auto kShuffle, class T>
T shuffled(T value, uint operand) {
  uint words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (uint& word : words) word = kShuffle(lanes(), word, operand, 32);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}
auto sub_group_shuffle(auto x, uint lane) { return shuffled<__anywarp_shuffle_index>(x, lane); }
auto sub_group_shuffle_xor(auto x, uint bits) { return shuffled<__anywarp_shuffle_xor>(x, bits); }
auto sub_group_shuffle_up(auto x, uint by) { return shuffled<__anywarp_shuffle_up>(x, by); }
auto sub_group_shuffle_down(auto x, uint by) { return shuffled<__anywarp_shuffle_down>(x, by); }
auto sub_group_broadcast(auto x, uint lane) { return sub_group_shuffle(x, lane); }

inline bool sub_group_any(int vote) { return __anywarp_ballot(lanes(), vote); }
inline bool sub_group_all(int vote) { return !sub_group_any(!vote); }
inline bool work_group_any(int vote) { return __anywarp_barrier_count(vote); }
inline bool work_group_all(int vote) { return !work_group_any(!vote); }
inline Vector<uint, 4> sub_group_ballot(int vote) {
  return {__anywarp_ballot(__anywarp_active_mask(), vote), 0, 0, 0};
}

enum Operation { Add, Min, Max };

template <Operation kOperation, class T>
T combined(T x, T y) {
  return kOperation == Add ? T(x + y) : kOperation == Min ? min(x, y) : max(x, y);
}

template <Operation kOperation, class T>
T identity() {
  if constexpr (kOperation == Add)
    return 0;
  else if constexpr (Real<T>)
    return kOperation == Min ? __builtin_inff() : -__builtin_inff();
  else
    return kOperation == Min ? kMost<T> : kLeast<T>;
}

template <Operation kOperation, class T>
T sub_group_scan_inclusive(T x) {
#pragma unroll
  for (uint by = 1; by < 32; by *= 2) {
    T earlier = sub_group_shuffle_up(x, by);
    x = __anywarp_lane() >= by ? combined<kOperation>(earlier, x) : x;
  }
  return x;
}
template <Operation kOperation, class T>
T sub_group_scan_exclusive(T x) {
  x = sub_group_shuffle_up(sub_group_scan_inclusive<kOperation>(x), 1);
  return __anywarp_lane() ? x : identity<kOperation, T>();
}
template <Operation kOperation, class T>
T sub_group_reduce(T x) {
  return sub_group_shuffle(sub_group_scan_inclusive<kOperation>(x), get_sub_group_size() - 1);
}

[[clang::loader_uninitialized]] static __attribute__((address_space(3))) ulong perWarp[32];

// Combines the totals of the first `warps` warps.
template <Operation kOperation, class T>
T acrossWarps(T x, uint warps) {
  T *totals = (T*)(ulong*)perWarp, total = sub_group_reduce<kOperation>(x);
  if (__anywarp_lane() == 0) totals[get_sub_group_id()] = total;
  barrier();
  total = identity<kOperation, T>();
  for (uint i = 0; i < warps; i++) total = combined<kOperation>(total, totals[i]);
  barrier();
  return total;
}
template <Operation kOperation, class T>
T work_group_reduce(T x) {
  return acrossWarps<kOperation>(x, get_num_sub_groups());
}
template <Operation kOperation, class T>
T work_group_scan_inclusive(T x) {
  T before = acrossWarps<kOperation>(x, get_sub_group_id());
  return combined<kOperation>(before, sub_group_scan_inclusive<kOperation>(x));
}
template <Operation kOperation, class T>
T work_group_scan_exclusive(T x) {
  T before = acrossWarps<kOperation>(x, get_sub_group_id());
  return combined<kOperation>(before, sub_group_scan_exclusive<kOperation>(x));
}

template <class T>
T work_group_broadcast(T value, ulong x, ulong y = 0, ulong z = 0) {
  T* slot = (T*)(ulong*)perWarp;
  if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z) *slot = value;
  barrier();
  value = *slot;
  barrier();
  return value;
}

// The copy is made at once, and waiting for it is a barrier.
template <bool kIsToLocal, class T>
void* async_work_group_strided_copy(T* to, T* from, ulong count, ulong stride, void* event) {
  for (ulong i = get_local_linear_id(); i < count; i += groupSize())
    to[kIsToLocal ? i : i * stride] = from[kIsToLocal ? i * stride : i];
  return event;
}
template <class T>
void* async_work_group_copy(T* to, T* from, ulong count, void* event) {
  return async_work_group_strided_copy<true>(to, from, count, 1, event);
}
void wait_group_events(int, auto) { barrier(); }

}  // namespace anywarp::opencl
