// Exchanges, reductions and scans among all the work-items of a group.
#pragma once

#include <sycl/group.hpp>

namespace sycl::detail {

template <unsigned (*kShuffle)(unsigned, unsigned, int, int), class T>
T shuffled(T value, int operand) {
  constexpr int kWords = (sizeof(T) + 3) / 4;
  unsigned words[kWords] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (int i = 0; i < kWords; i++) words[i] = kShuffle(kAllLanes, words[i], operand, kLanes);
  __builtin_memcpy((void*)&value, words, sizeof value);
  return value;
}

// A place for each sub-group. Every use ends in a barrier, so that the next may begin at once.
template <class T>
T* slots() {
  alignas(T) static ANYWARP_SHARED char bytes[kLanes * sizeof(T)];
  return reinterpret_cast<T*>(bytes);
}

// For operations without an identity: a value, or none yet.
template <class T>
struct Maybe {
  T value = T();
  bool is_there = false;

  Maybe() = default;
  Maybe(const T& value) : value(value), is_there(true) {}
};

template <class Operation>
struct Skipping {
  Operation operation;

  template <class T>
  Maybe<T> operator()(const Maybe<T>& a, const Maybe<T>& b) const {
    return !a.is_there ? b : !b.is_there ? a : Maybe<T>(operation(a.value, b.value));
  }
};

inline bool any(sub_group, bool vote) { return __anywarp_ballot(kAllLanes, vote); }

template <int D>
bool any(group<D>, bool vote) {
  return __anywarp_barrier_count(vote);
}

template <class T>
T broadcast(sub_group, T value, size_t from) {
  return shuffled<__anywarp_shuffle_index>(value, from);
}

template <int D, class T>
T broadcast(group<D>, T value, size_t from) {
  if (thread_in_block() == from) *slots<T>() = value;
  __anywarp_barrier();
  value = *slots<T>();
  __anywarp_barrier();
  return value;
}

template <class T, class Operation>
T inclusive_scan(sub_group lanes, T value, Operation operation) {
#pragma unroll
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    T before = shuffled<__anywarp_shuffle_up>(value, distance);
    if (lanes.get_local_linear_id() >= distance) value = operation(before, value);
  }
  return value;
}

// The total of the sub-groups before this one, given an inclusive scan within each.
template <class T, class Operation>
Maybe<T> earlier_sub_groups(const T& scanned, Operation operation) {
  sub_group lanes;
  unsigned own = lanes.get_group_linear_id();
  if (lanes.get_local_linear_id() == kLanes - 1) slots<T>()[own] = scanned;
  __anywarp_barrier();
  Maybe<T> total;
  for (unsigned each = 0; each + 1 < lanes.get_group_linear_range(); each++)
    if (each < own) total = Skipping<Operation>{operation}(total, Maybe<T>(slots<T>()[each]));
  __anywarp_barrier();
  return total;
}

template <int D, class T, class Operation>
T inclusive_scan(group<D>, T value, Operation operation) {
  value = inclusive_scan(sub_group(), value, operation);
  Maybe<T> earlier = earlier_sub_groups(value, operation);
  return earlier.is_there ? T(operation(earlier.value, value)) : value;
}

template <class Group, class T, class Operation>
T exclusive_scan(Group, T value, T start, Operation operation) {
  value = inclusive_scan(sub_group(), value, operation);
  T before = shuffled<__anywarp_shuffle_up>(value, 1);
  if constexpr (!std::is_same_v<Group, sub_group>) {
    Maybe<T> earlier = earlier_sub_groups(value, operation);
    if (earlier.is_there) start = operation(start, earlier.value);
  }
  return sub_group().leader() ? start : T(operation(start, before));
}

template <class T, class Operation>
T reduce(sub_group lanes, T value, Operation operation) {
  unsigned lane = lanes.get_local_linear_id(), count = lanes.get_local_linear_range();
#pragma unroll
  for (unsigned distance = kLanes / 2; distance; distance /= 2) {
    T other = shuffled<__anywarp_shuffle_xor>(value, distance);
    if (lanes.are_all_full() || (lane ^ distance) < count) value = operation(value, other);
  }
  // Lane 0 has met all the others even if some are missing. With NaNs, order matters too.
  return broadcast(lanes, value, 0);
}

template <int D, class T, class Operation>
T reduce(group<D>, T value, Operation operation) {
  sub_group lanes;
  value = reduce(lanes, value, operation);
  if (lanes.leader()) slots<T>()[lanes.get_group_linear_id()] = value;
  __anywarp_barrier();
  value = *slots<T>();
  for (unsigned each = 1; each < lanes.get_group_linear_range(); each++)
    value = operation(value, slots<T>()[each]);
  __anywarp_barrier();
  return value;
}

}  // namespace sycl::detail
