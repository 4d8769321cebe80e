// The algorithms of work-groups and sub-groups.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/functional.hpp>

#include <iterator>

namespace sycl {
namespace detail {

template <class Group>
using IfGroup = Require<is_group_v<Group>>;
template <class Pointer>
using Pointee = std::remove_cv_t<typename std::iterator_traits<Pointer>::value_type>;

// Takes as many elements at a time as the group has work-items, so that all stay together.
template <bool kIncludes, class T, class Group, class In, class Out, class Operation>
Out joint_scan(Group group, In first, In last, Out to, Maybe<T> carried, Operation operation) {
  size_t count = last - first, width = group.get_local_linear_range();
  Skipping<Operation> skipping{operation};
  for (size_t start = 0; start < count; start += width) {
    size_t at = start + group.get_local_linear_id();
    Maybe<T> own = at < count ? Maybe<T>(first[at]) : Maybe<T>();
    Maybe<T> before = exclusive_scan(group, own, carried, skipping), after = skipping(before, own);
    if (at < count) to[at] = (kIncludes ? after : before).value;
    carried = broadcast(group, after, width - 1);
  }
  group_barrier(group);
  return to + count;
}

template <class T, class Group, class In, class Operation>
Maybe<T> joint_total(Group group, In first, In last, Operation operation) {
  Skipping<Operation> skipping{operation};
  Maybe<T> own;
  size_t count = last - first;
  for (size_t at = group.get_local_linear_id(); at < count; at += group.get_local_linear_range())
    own = skipping(own, Maybe<T>(first[at]));
  return reduce(group, own, skipping);
}

}  // namespace detail

template <class Group, class T, detail::IfGroup<Group> = 0>
T group_broadcast(Group group, T value, typename Group::linear_id_type from = 0) {
  return detail::broadcast(group, value, from);
}
template <class Group, class T, detail::IfGroup<Group> = 0>
T group_broadcast(Group group, T value, typename Group::id_type from) {
  return detail::broadcast(group, value, detail::linear(from, group.get_local_range()));
}

template <class T>
T select_from_group(sub_group lanes, T value, id<1> from) {
  return detail::broadcast(lanes, value, from);
}
template <class T>
T shift_group_left(sub_group, T value, unsigned distance = 1) {
  return detail::shuffled<__anywarp_shuffle_down>(value, distance);
}
template <class T>
T shift_group_right(sub_group, T value, unsigned distance = 1) {
  return detail::shuffled<__anywarp_shuffle_up>(value, distance);
}
template <class T>
T permute_group_by_xor(sub_group, T value, unsigned bits) {
  return detail::shuffled<__anywarp_shuffle_xor>(value, bits);
}

// Each vote is whether some work-item finds `sought`, or the opposite of that.
#define ANYWARP_SYCL_VOTE(name, sought, if_found)                               \
  template <class Group, detail::IfGroup<Group> = 0>                            \
  bool name##_group(Group group, bool vote) {                                   \
    return detail::any(group, vote == sought) == if_found;                      \
  }                                                                             \
  template <class Group, class T, class Predicate, detail::IfGroup<Group> = 0>  \
  bool name##_group(Group group, T value, Predicate holds) {                    \
    return name##_group(group, holds(value));                                   \
  }                                                                             \
  template <class Group, class In, class Predicate, detail::IfGroup<Group> = 0> \
  bool joint_##name(Group group, In first, In last, Predicate holds) {          \
    bool found = false;                                                         \
    size_t count = last - first, width = group.get_local_linear_range();        \
    for (size_t at = group.get_local_linear_id(); at < count; at += width)      \
      found |= bool(holds(first[at])) == sought;                                \
    return detail::any(group, found) == if_found;                               \
  }
ANYWARP_SYCL_VOTE(any_of, true, true)
ANYWARP_SYCL_VOTE(all_of, false, false)
ANYWARP_SYCL_VOTE(none_of, true, false)
#undef ANYWARP_SYCL_VOTE

template <class Group, class T, class Operation, detail::IfGroup<Group> = 0>
T reduce_over_group(Group group, T value, Operation operation) {
  return detail::reduce(group, value, operation);
}
template <class Group, class V, class T, class Operation, detail::IfGroup<Group> = 0>
T reduce_over_group(Group group, V value, T start, Operation operation) {
  return operation(start, detail::reduce(group, T(value), operation));
}

template <class Group, class V, class T, class Operation, detail::IfGroup<Group> = 0>
T exclusive_scan_over_group(Group group, V value, T start, Operation operation) {
  return detail::exclusive_scan(group, T(value), start, operation);
}
template <class Group, class T, class Operation, detail::IfGroup<Group> = 0>
T exclusive_scan_over_group(Group group, T value, Operation operation) {
  return detail::exclusive_scan(group, value, known_identity_v<Operation, T>, operation);
}
template <class Group, class T, class Operation, detail::IfGroup<Group> = 0>
T inclusive_scan_over_group(Group group, T value, Operation operation) {
  return detail::inclusive_scan(group, value, operation);
}
template <class Group, class V, class Operation, class T, detail::IfGroup<Group> = 0>
T inclusive_scan_over_group(Group group, V value, Operation operation, T start) {
  return operation(start, detail::inclusive_scan(group, T(value), operation));
}

template <class Group, class In, class T, class Operation, detail::IfGroup<Group> = 0>
T joint_reduce(Group group, In first, In last, T start, Operation operation) {
  detail::Maybe<T> total = detail::joint_total<T>(group, first, last, operation);
  return total.is_there ? T(operation(start, total.value)) : start;
}
template <class Group, class In, class Operation, detail::IfGroup<Group> = 0>
detail::Pointee<In> joint_reduce(Group group, In first, In last, Operation operation) {
  using T = detail::Pointee<In>;
  if constexpr (has_known_identity_v<Operation, T>) {
    return joint_reduce(group, first, last, known_identity_v<Operation, T>, operation);
  } else {
    return detail::joint_total<T>(group, first, last, operation).value;
  }
}

template <class Group, class In, class Out, class T, class Operation, detail::IfGroup<Group> = 0>
Out joint_exclusive_scan(Group group, In first, In last, Out to, T start, Operation operation) {
  return detail::joint_scan<false, T>(group, first, last, to, start, operation);
}
template <class Group, class In, class Out, class Operation, detail::IfGroup<Group> = 0>
Out joint_exclusive_scan(Group group, In first, In last, Out to, Operation operation) {
  return joint_exclusive_scan(group, first, last, to,
                              known_identity_v<Operation, detail::Pointee<Out>>, operation);
}
template <class Group, class In, class Out, class Operation, class T, detail::IfGroup<Group> = 0>
Out joint_inclusive_scan(Group group, In first, In last, Out to, Operation operation, T start) {
  return detail::joint_scan<true, T>(group, first, last, to, start, operation);
}
template <class Group, class In, class Out, class Operation, detail::IfGroup<Group> = 0>
Out joint_inclusive_scan(Group group, In first, In last, Out to, Operation operation) {
  return detail::joint_scan<true, detail::Pointee<Out>>(group, first, last, to, {}, operation);
}

}  // namespace sycl
