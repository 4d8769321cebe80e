// Reduction variables. Each work-group leaves a partial result, and a second kernel combines those,
// so any type works on any device and a sum is the same in every run.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/collectives.hpp>
#include <sycl/functional.hpp>
#include <sycl/span.hpp>

namespace sycl {

// `Partial` is T, or Maybe<T> for an operation without an identity.
template <class T, class Operation, int D, class Partial>
class reducer {
  template <template <class> class Kind, class Asked>
  using For = detail::Require<detail::is_a<Asked, Kind> && D == 0>;

 public:
  using value_type = T;
  using binary_operation = Operation;
  static constexpr int dimensions = D;

  reducer(Partial* partials, const Partial& identity, const Operation& operation)
      : partials_(partials), identity_(identity), operation_(operation) {}
  reducer(const reducer&) = delete;

  T identity() const { return identity_; }

  reducer& combine(const T& value) {
    static_assert(D == 0, "choose an element of the span first");
    if constexpr (std::is_same_v<Partial, T>) {
      *partials_ = operation_(*partials_, value);
    } else {
      *partials_ = detail::Skipping<Operation>{operation_}(*partials_, Partial(value));
    }
    return *this;
  }

  reducer<T, Operation, 0, Partial> operator[](size_t index) {
    static_assert(D == 1, "only the reducer of a span has elements");
    return {partials_ + index, identity_, operation_};
  }

#define ANYWARP_SYCL_COMBINING(op, Kind)                   \
  template <class Asked = Operation, For<Kind, Asked> = 0> \
  reducer& operator op(const T& value) {                   \
    return combine(value);                                 \
  }
  ANYWARP_SYCL_COMBINING(+=, std::plus)
  ANYWARP_SYCL_COMBINING(*=, std::multiplies)
  ANYWARP_SYCL_COMBINING(&=, std::bit_and)
  ANYWARP_SYCL_COMBINING(|=, std::bit_or)
  ANYWARP_SYCL_COMBINING(^=, std::bit_xor)
#undef ANYWARP_SYCL_COMBINING
  reducer& operator++() { return *this += T(1); }
  void operator++(int) { ++*this; }

 private:
  Partial* partials_;
  Partial identity_;
  Operation operation_;
};

namespace detail {

template <class T, class Operation, class Partial, int D = 0, size_t kCount = 1>
struct Reduction {
  static_assert(kCount != dynamic_extent, "the span of a reduction needs a fixed extent");
  static constexpr size_t kPartialBytes = kCount * sizeof(Partial);
  static constexpr bool kHasIdentity = std::is_same_v<Partial, T>;

  Reduction(T* variables, Partial identity, Operation operation, const property_list& given)
      : variables(variables),
        identity(identity),
        operation(operation),
        replaces(given.has_property<property::reduction::initialize_to_identity>()) {
    if (replaces && !kHasIdentity)
      fail(errc::invalid, "initialize_to_identity needs an operation with an identity");
  }

  auto combiner() const {
    if constexpr (kHasIdentity) {
      return operation;
    } else {
      return Skipping<Operation>{operation};
    }
  }

  // Calls `work` with a reducer, and leaves the group's results in its record.
  template <class Work>
  void gather(char* record, Work work) const {
    Partial own[kCount];
    for (Partial& each : own) each = identity;
    reducer<T, Operation, D, Partial> given(own, identity, operation);
    work(given);
    for (size_t i = 0; i < kCount; i++) {
      Partial total = reduce(group<1>(), own[i], combiner());
      if (thread_in_block() == 0) reinterpret_cast<Partial*>(record + offset)[i] = total;
    }
  }

  void finish(const char* records, size_t record_bytes, size_t groups) const {
    for (size_t i = 0; i < kCount; i++) {
      Partial total = identity;
      for (size_t each = thread_in_block(); each < groups; each += threads_in_block()) {
        auto* left = reinterpret_cast<const Partial*>(records + each * record_bytes + offset);
        total = combiner()(total, left[i]);
      }
      total = reduce(group<1>(), total, combiner());
      if (thread_in_block() != 0) continue;
      if constexpr (kHasIdentity) {
        variables[i] = replaces ? total : T(operation(variables[i], total));
      } else if (total.is_there) {
        variables[i] = operation(variables[i], total.value);
      }
    }
  }

  T* variables;
  Partial identity;
  Operation operation;
  bool replaces;
  unsigned offset = 0;  // Within a work-group's record.
};

template <class Operation, class T>
auto start_of() {
  if constexpr (has_known_identity_v<Operation, T>) {
    return known_identity_v<Operation, T>;
  } else {
    return Maybe<T>();
  }
}

template <class Operation>
using IfOperation = Require<!std::is_convertible_v<Operation, property_list>>;

template <class T, class Allocator>
T* variable_in(buffer<T, 1, Allocator>& one, handler& group) {
  if (one.size() != 1) fail(errc::invalid, "the buffer of a reduction must have one element");
  return accessor<T>(one, group).first_element();
}

}  // namespace detail

template <class T, class Operation>
auto reduction(T* variable, Operation operation, const property_list& given = {}) {
  return detail::Reduction(variable, detail::start_of<Operation, T>(), operation, given);
}
template <class T, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(T* variable, const detail::Exactly<T>& identity, Operation operation,
               const property_list& given = {}) {
  return detail::Reduction(variable, identity, operation, given);
}

template <class T, class Allocator, class Operation>
auto reduction(buffer<T, 1, Allocator> one, handler& group, Operation operation,
               const property_list& given = {}) {
  return reduction(detail::variable_in(one, group), operation, given);
}
template <class T, class Allocator, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(buffer<T, 1, Allocator> one, handler& group, const detail::Exactly<T>& identity,
               Operation operation, const property_list& given = {}) {
  return reduction(detail::variable_in(one, group), identity, operation, given);
}

template <class T, size_t N, class Operation>
auto reduction(span<T, N> variables, Operation operation, const property_list& given = {}) {
  auto start = detail::start_of<Operation, T>();
  return detail::Reduction<T, Operation, decltype(start), 1, N>(variables.data(), start, operation,
                                                                given);
}
template <class T, size_t N, class Operation, detail::IfOperation<Operation> = 0>
auto reduction(span<T, N> variables, const detail::Exactly<T>& identity, Operation operation,
               const property_list& given = {}) {
  return detail::Reduction<T, Operation, T, 1, N>(variables.data(), identity, operation, given);
}

}  // namespace sycl
