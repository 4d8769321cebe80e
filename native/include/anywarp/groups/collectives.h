// Reductions and scans over tiles and coalesced groups.
#pragma once

#include <anywarp/groups/tiles.h>

namespace cooperative_groups::__v1 {

// `update` applies the same operation to a cuda::atomic or cuda::atomic_ref.
#define ANYWARP_OPERATION(name, combined, fetch)                 \
  template <class T>                                             \
  struct name {                                                  \
    __device__ T operator()(T a, T b) const { return combined; } \
    template <class Atomic>                                      \
    __device__ static T update(Atomic& atomic, T value) {        \
      return atomic.fetch(value);                                \
    }                                                            \
  };
ANYWARP_OPERATION(plus, a + b, fetch_add)
ANYWARP_OPERATION(less, b < a ? b : a, fetch_min)
ANYWARP_OPERATION(greater, a < b ? b : a, fetch_max)
ANYWARP_OPERATION(bit_and, (a & b), fetch_and)
ANYWARP_OPERATION(bit_or, a | b, fetch_or)
ANYWARP_OPERATION(bit_xor, a ^ b, fetch_xor)
#undef ANYWARP_OPERATION

namespace detail {

template <unsigned MostLanes, class Group, class T, class Combine>
__device__ T scanLanes(const Group& group, T value, Combine& combine) {
#pragma unroll
  for (unsigned distance = 1; distance < MostLanes; distance *= 2) {
    T earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = combine(earlier, value);
  }
  return value;
}

template <class T, class Combine>
__device__ T scan(const coalesced_group& group, T value, Combine& combine) {
  return scanLanes<32>(group, value, combine);
}

template <unsigned Size, class T, class Combine>
__device__ T scan(const Tile<Size, false>& tile, T value, Combine& combine) {
  return scanLanes<Size>(tile, value, combine);
}

template <unsigned Size, class T, class Combine>
__device__ T scan(const Tile<Size, true>& tile, T value, Combine& combine) {
  auto warp = tiled_partition<32>(this_thread_block());
  value = scanLanes<32>(warp, value, combine);
  T totals = tile.fromWarp(value, 31, warp.thread_rank() % (Size / 32));
  T earlier = warp.shfl(scanLanes<Size / 32>(warp, totals, combine), tile.thread_rank() / 32 - 1);
  return tile.thread_rank() < 32 ? value : T(combine(earlier, value));
}

template <class Group, class T>
__device__ T fromPrevious(const Group& group, T value, std::false_type /*spansWarps*/) {
  return group.shfl_up(value, 1);
}

template <class Group, class T>
__device__ T fromPrevious(const Group& tile, T value, std::true_type /*spansWarps*/) {
  T inWarp = tiled_partition<32>(this_thread_block()).shfl_up(value, 1);
  T acrossWarps = tile.fromWarp(value, 31, (tile.thread_rank() - 1) % tile.size() / 32);
  return __anywarp_lane() == 0 ? acrossWarps : inWarp;
}

template <unsigned Size>
__device__ std::true_type spansWarps(const Tile<Size, true>*);
__device__ std::false_type spansWarps(const void*);

template <class Group, class T>
__device__ T exclusiveFrom(const Group& group, T inclusive) {
  T previous = fromPrevious(group, inclusive, decltype(spansWarps(&group))());
  return group.thread_rank() == 0 ? T{} : previous;
}

template <class T, class Combine>
__device__ T total(const coalesced_group& group, T value, Combine& combine) {
  return group.shfl(scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, class T, class Combine>
__device__ T total(const Tile<Size, false>& tile, T value, Combine& combine) {
#pragma unroll
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <unsigned Size, class T, class Combine>
__device__ T total(const Tile<Size, true>& tile, T value, Combine& combine) {
  value = total(tiled_partition<32>(this_thread_block()), value, combine);
  auto warps = tiled_partition<Size / 32>(this_thread_block());
  return total(warps, tile.fromWarp(value, 0, warps.thread_rank()), combine);
}

// Adds a group's total to an atomic, and tells every member what that held before.
template <class Group, class Atomic, class T, class Combine>
__device__ T claim(const Group& group, Atomic& atomic, T inclusive, Combine& combine) {
  T before{};
  if (group.thread_rank() == group.size() - 1) before = combine.update(atomic, inclusive);
  return group.shfl(before, group.size() - 1);
}

}  // namespace detail

template <class Group, class T, class Combine>
__device__ T reduce(const Group& group, T value, Combine combine) {
  return detail::total(group, value, combine);
}

template <class Group, class Atomic, class T, class Combine>
__device__ void reduce_update_async(const Group& group, Atomic&& atomic, T value, Combine combine) {
  value = detail::total(group, value, combine);
  if (group.thread_rank() == 0) combine.update(atomic, value);
}

template <class Group, class Atomic, class T, class Combine>
__device__ auto reduce_store_async(const Group& group, Atomic&& atomic, T value, Combine combine)
    -> decltype(atomic.store(value)) {
  value = detail::total(group, value, combine);
  if (group.thread_rank() == 0) atomic.store(value);
}

template <class Group, class Stored, class T, class Combine>
__device__ void reduce_store_async(const Group& group, Stored* to, T value, Combine combine) {
  value = detail::total(group, value, combine);
  if (group.thread_rank() == 0) *to = value;
}

template <class Group, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Combine combine = {}) {
  return detail::scan(group, value, combine);
}

template <class Group, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Combine combine = {}) {
  return detail::exclusiveFrom(group, detail::scan(group, value, combine));
}

template <class Group, class Atomic, class T, class Combine = plus<T>>
__device__ T inclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                   Combine combine = {}) {
  value = detail::scan(group, value, combine);
  return combine(detail::claim(group, atomic, value, combine), value);
}

template <class Group, class Atomic, class T, class Combine = plus<T>>
__device__ T exclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                   Combine combine = {}) {
  value = detail::scan(group, value, combine);
  T before = detail::claim(group, atomic, value, combine);
  T earlier = detail::exclusiveFrom(group, value);
  return group.thread_rank() == 0 ? before : T(combine(before, earlier));
}

}  // namespace cooperative_groups::__v1
