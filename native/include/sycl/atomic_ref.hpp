// Atomic operations on plain objects. Every scope acts system-wide.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/basics.hpp>

namespace sycl {

template <class T, memory_order kOrder, memory_scope kScope,
          access::address_space kSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes numbers of 4 or 8 bytes, and pointers");
  // Floats are moved and compared as their bits.
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  typedef Bits __attribute__((may_alias)) Alias;
  using Order = memory_order;
  using Scope = memory_scope;

 public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr Order default_read_order = kOrder == Order::acq_rel ? Order::acquire : kOrder;
  static constexpr Order default_write_order = kOrder == Order::acq_rel ? Order::release : kOrder;
  static constexpr Order default_read_modify_write_order = kOrder;
  static constexpr Scope default_scope = kScope;

  explicit atomic_ref(T& object) : object_(&object) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(Order order = default_read_order, Scope = kScope) const noexcept {
    return bit_cast<T>(__atomic_load_n(bits(), int(order)));
  }
  void store(T value, Order order = default_write_order, Scope = kScope) const noexcept {
    __atomic_store_n(bits(), bit_cast<Bits>(value), int(order));
  }
  T exchange(T value, Order order = kOrder, Scope = kScope) const noexcept {
    return bit_cast<T>(__atomic_exchange_n(bits(), bit_cast<Bits>(value), int(order)));
  }
  operator T() const noexcept { return load(); }
  T operator=(T value) const noexcept { return store(value), value; }

  bool compare_exchange_strong(T& expected, T value, Order success, Order failure,
                               Scope = kScope) const noexcept {
    Bits found = bit_cast<Bits>(expected);
    bool swapped = __atomic_compare_exchange_n(bits(), &found, bit_cast<Bits>(value), false,
                                               int(success), int(failure));
    if (!swapped) expected = bit_cast<T>(found);
    return swapped;
  }
  bool compare_exchange_strong(T& expected, T value, Order order = kOrder,
                               Scope = kScope) const noexcept {
    Order failure = order == Order::acq_rel   ? Order::acquire
                    : order == Order::release ? Order::relaxed
                                              : order;
    return compare_exchange_strong(expected, value, order, failure);
  }
  template <class... Orders>
  bool compare_exchange_weak(T& expected, T value, Orders... orders) const noexcept {
    return compare_exchange_strong(expected, value, orders...);
  }

  T fetch_add(difference_type step, Order order = kOrder, Scope = kScope) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      return bit_cast<T>(__atomic_fetch_add(bits(), step * sizeof(**object_), int(order)));
    } else {
      return __atomic_fetch_add(object_, step, int(order));
    }
  }
  T fetch_sub(difference_type step, Order order = kOrder, Scope = kScope) const noexcept {
    if constexpr (std::is_integral_v<T>) {
      return __atomic_fetch_sub(object_, step, int(order));
    } else {
      return fetch_add(-step, order);
    }
  }

#define ANYWARP_SYCL_BITWISE(name, op)                                           \
  T fetch_##name(T value, Order order = kOrder, Scope = kScope) const noexcept { \
    return __atomic_fetch_##name(object_, value, int(order));                    \
  }                                                                              \
  T operator op## = (T value) const noexcept { return fetch_##name(value) op value; }
  ANYWARP_SYCL_BITWISE(and, &)
  ANYWARP_SYCL_BITWISE(or, |)
  ANYWARP_SYCL_BITWISE(xor, ^)
#undef ANYWARP_SYCL_BITWISE

  T fetch_min(T value, Order order = kOrder, Scope = kScope) const noexcept {
    return __atomic_fetch_min(object_, value, int(order));
  }
  T fetch_max(T value, Order order = kOrder, Scope = kScope) const noexcept {
    return __atomic_fetch_max(object_, value, int(order));
  }

  T operator+=(difference_type step) const noexcept { return fetch_add(step) + step; }
  T operator-=(difference_type step) const noexcept { return fetch_sub(step) - step; }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

 private:
  Alias* bits() const { return reinterpret_cast<Alias*>(object_); }

  T* object_;
};

}  // namespace sycl
