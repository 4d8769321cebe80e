// The __nv_atomic built-ins, which name a memory order. Every scope acts system-wide.
#pragma once

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST,
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM,
};

// Macros, so that Clang sees each order as a constant. What they drop is the scope.
#define __nv_atomic_load(from, to, order, ...) __atomic_load(from, to, order)
#define __nv_atomic_load_n(from, order, ...) __atomic_load_n(from, order)
#define __nv_atomic_store(to, from, order, ...) __atomic_store(to, from, order)
#define __nv_atomic_store_n(to, value, order, ...) __atomic_store_n(to, value, order)
#define __nv_atomic_exchange(to, from, old, order, ...) __atomic_exchange(to, from, old, order)
#define __nv_atomic_exchange_n(to, value, order, ...) __atomic_exchange_n(to, value, order)
#define __nv_atomic_compare_exchange(to, expected, from, weak, order, otherwise, ...) \
  __atomic_compare_exchange(to, expected, from, false, order, otherwise)
#define __nv_atomic_compare_exchange_n(to, expected, value, weak, order, otherwise, ...) \
  __atomic_compare_exchange_n(to, expected, value, false, order, otherwise)
#define __nv_atomic_thread_fence(order, ...) \
  ((order) == __NV_ATOMIC_RELAXED ? (void)0 : __threadfence_system())

#define __nv_atomic_fetch_add(to, value, order, ...) __atomic_fetch_add(to, value, order)
#define __nv_atomic_fetch_sub(to, value, order, ...) __atomic_fetch_sub(to, value, order)
#define __nv_atomic_fetch_and(to, value, order, ...) __atomic_fetch_and(to, value, order)
#define __nv_atomic_fetch_or(to, value, order, ...) __atomic_fetch_or(to, value, order)
#define __nv_atomic_fetch_xor(to, value, order, ...) __atomic_fetch_xor(to, value, order)
#define __nv_atomic_fetch_min(to, value, order, ...) __atomic_fetch_min(to, value, order)
#define __nv_atomic_fetch_max(to, value, order, ...) __atomic_fetch_max(to, value, order)
#define __nv_atomic_add(...) (void)__nv_atomic_fetch_add(__VA_ARGS__)
#define __nv_atomic_sub(...) (void)__nv_atomic_fetch_sub(__VA_ARGS__)
#define __nv_atomic_and(...) (void)__nv_atomic_fetch_and(__VA_ARGS__)
#define __nv_atomic_or(...) (void)__nv_atomic_fetch_or(__VA_ARGS__)
#define __nv_atomic_xor(...) (void)__nv_atomic_fetch_xor(__VA_ARGS__)
#define __nv_atomic_min(...) (void)__nv_atomic_fetch_min(__VA_ARGS__)
#define __nv_atomic_max(...) (void)__nv_atomic_fetch_max(__VA_ARGS__)
