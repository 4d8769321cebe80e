// OpenCL C's loads and stores of vectors, atomics and fences.
#pragma once

#include <anywarp/opencl/integers.h>

namespace anywarp::opencl {

// `kStride` is 4 for the aligned forms with three elements.
template <int kCount, int kStride, class T>
auto vload(ulong offset, T* from) {
  if constexpr (kCount == 1) {
    return from[offset];
  } else {
    Vector<T, kCount> result = 0;
    for (int i = 0; i < kCount; i++) result[i] = from[offset * kStride + i];
    return result;
  }
}

template <int kCount, int kStride, class V, class T>
void vstore(V value, ulong offset, T* to) {
  for (int i = 0; i < kCount; i++) to[offset * kStride + i] = element(value, i);
}

template <int kCount, int kStride>
auto vload_half(ulong offset, half* from) {
  if constexpr (kCount == 1)
    return float(from[offset]);
  else
    return __builtin_convertvector(vload<kCount, kStride>(offset, from), Vector<float, kCount>);
}

template <int kCount, int kStride, Rounding kMode, class V>
void vstore_half(V value, ulong offset, half* to) {
  for (int i = 0; i < kCount; i++)
    to[offset * kStride + i] = convert<half, false, kMode>(element(value, i));
}

void prefetch(auto*, ulong) {}

inline void mem_fence(uint flags) {
  const uint global = 2;
  flags& global ? __anywarp_fence_device() : __anywarp_fence_block();
}
inline void read_mem_fence(uint flags) { mem_fence(flags); }
inline void write_mem_fence(uint flags) { mem_fence(flags); }
inline void atomic_work_item_fence(uint, int order, int) {
  if (order != __ATOMIC_RELAXED) __anywarp_fence_system();
}

// Every scope acts system-wide. OpenCL 1's atomics are relaxed, and later ones are not by default.
#define ANYWARP_UPDATE(old, current, builtin)                                    \
  template <class T>                                                             \
  T atomic_##current(T* to, auto value, int order = __ATOMIC_SEQ_CST, int = 0) { \
    return builtin(to, T(value), order);                                         \
  }                                                                              \
  template <class T>                                                             \
  T atomic_##old(T* to, T value) {                                               \
    return atomic_##current(to, value, __ATOMIC_RELAXED);                        \
  }
template <class T>
T exchange(T* to, T value, int order) {
  __atomic_exchange(to, &value, &value, order);
  return value;
}
ANYWARP_UPDATE(add, fetch_add, __atomic_fetch_add)
ANYWARP_UPDATE(sub, fetch_sub, __atomic_fetch_sub)
ANYWARP_UPDATE(min, fetch_min, __atomic_fetch_min)
ANYWARP_UPDATE(max, fetch_max, __atomic_fetch_max)
ANYWARP_UPDATE(and, fetch_and, __atomic_fetch_and)
ANYWARP_UPDATE(or, fetch_or, __atomic_fetch_or)
ANYWARP_UPDATE(xor, fetch_xor, __atomic_fetch_xor)
ANYWARP_UPDATE(xchg, exchange, exchange)
#undef ANYWARP_UPDATE

template <class T>
T atomic_inc(T* to) {
  return atomic_add(to, T(1));
}
template <class T>
T atomic_dec(T* to) {
  return atomic_sub(to, T(1));
}

template <class T>
bool atomic_compare_exchange_strong(T* to, T* expected, T value, int order = __ATOMIC_SEQ_CST,
                                    int otherwise = __ATOMIC_SEQ_CST, int = 0) {
  return __atomic_compare_exchange(to, expected, &value, false, order, otherwise);
}
bool atomic_compare_exchange_weak(auto... arguments) {
  return atomic_compare_exchange_strong(arguments...);
}
template <class T>
T atomic_cmpxchg(T* to, T expected, T value) {
  atomic_compare_exchange_strong(to, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
T atomic_load(T* from, int order = __ATOMIC_SEQ_CST, int = 0) {
  T value;
  __atomic_load(from, &value, order);
  return value;
}
template <class T>
void atomic_store(T* to, T value, int order = __ATOMIC_SEQ_CST, int = 0) {
  __atomic_store(to, &value, order);
}
template <class T>
void atomic_init(T* to, T value) {
  *to = value;
}
bool atomic_flag_test_and_set(int* flag, auto... how) { return atomic_exchange(flag, 1, how...); }
void atomic_flag_clear(int* flag, auto... how) { atomic_store(flag, 0, how...); }

}  // namespace anywarp::opencl
