// Atomic operations. Each has _block and _system forms; all three act system-wide.
#pragma once

#define ANYWARP_SCOPES(DEFINE, name, ...) \
  DEFINE(name, __VA_ARGS__)               \
  DEFINE(name##_block, __VA_ARGS__)       \
  DEFINE(name##_system, __VA_ARGS__)

#define ANYWARP_UPDATE(name, T, builtin) \
  ANYWARP_DEVICE T name(T* to, T value) { return builtin(to, value, __ATOMIC_RELAXED); }
#define ANYWARP_WRAPPING(name, builtin) \
  ANYWARP_DEVICE unsigned name(unsigned* to, unsigned limit) { return builtin(to, limit); }
#define ANYWARP_EXCHANGE(name, T)                           \
  ANYWARP_DEVICE T name(T* to, T value) {                   \
    T old;                                                  \
    __atomic_exchange(to, &value, &old, __ATOMIC_RELAXED); \
    return old;                                             \
  }
#define ANYWARP_COMPARE_AND_SWAP(name, T)                                                    \
  ANYWARP_DEVICE T name(T* to, T expected, T value) {                                        \
    __atomic_compare_exchange_n(to, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                         \
  }

#define ANYWARP_ORDER_AND_BITS(T)                                  \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicMin, T, __atomic_fetch_min) \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicMax, T, __atomic_fetch_max) \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicAnd, T, __atomic_fetch_and) \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicOr, T, __atomic_fetch_or)   \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicXor, T, __atomic_fetch_xor)
#define ANYWARP_ADD_AND_SWAP(T)                                    \
  ANYWARP_SCOPES(ANYWARP_UPDATE, atomicAdd, T, __atomic_fetch_add) \
  ANYWARP_SCOPES(ANYWARP_EXCHANGE, atomicExch, T)                  \
  ANYWARP_SCOPES(ANYWARP_COMPARE_AND_SWAP, atomicCAS, T)

ANYWARP_ORDER_AND_BITS(int)
ANYWARP_ORDER_AND_BITS(unsigned)
ANYWARP_ORDER_AND_BITS(long long)
ANYWARP_ORDER_AND_BITS(unsigned long long)
ANYWARP_ADD_AND_SWAP(int)
ANYWARP_ADD_AND_SWAP(unsigned)
ANYWARP_ADD_AND_SWAP(unsigned long long)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicSub, int, __atomic_fetch_sub)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicSub, unsigned, __atomic_fetch_sub)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicAdd, float, __atomic_fetch_add)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicAdd, double, __atomic_fetch_add)
ANYWARP_SCOPES(ANYWARP_EXCHANGE, atomicExch, float)
ANYWARP_SCOPES(ANYWARP_COMPARE_AND_SWAP, atomicCAS, unsigned short)
#ifdef ANYWARP_SINGLE_PASS
extern "C" unsigned __anywarp_wrapping_inc(unsigned*, unsigned);
extern "C" unsigned __anywarp_wrapping_dec(unsigned*, unsigned);
ANYWARP_SCOPES(ANYWARP_WRAPPING, atomicInc, __anywarp_wrapping_inc)
ANYWARP_SCOPES(ANYWARP_WRAPPING, atomicDec, __anywarp_wrapping_dec)
#else
ANYWARP_SCOPES(ANYWARP_WRAPPING, atomicInc, __nvvm_atom_inc_gen_ui)
ANYWARP_SCOPES(ANYWARP_WRAPPING, atomicDec, __nvvm_atom_dec_gen_ui)
#endif

#ifdef __HIPCC__
ANYWARP_ORDER_AND_BITS(unsigned long)
ANYWARP_ADD_AND_SWAP(unsigned long)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicSub, unsigned long, __atomic_fetch_sub)
ANYWARP_SCOPES(ANYWARP_UPDATE, atomicSub, unsigned long long, __atomic_fetch_sub)
ANYWARP_SCOPES(ANYWARP_EXCHANGE, atomicExch, double)
#endif

#undef ANYWARP_ADD_AND_SWAP
#undef ANYWARP_ORDER_AND_BITS
#undef ANYWARP_COMPARE_AND_SWAP
#undef ANYWARP_EXCHANGE
#undef ANYWARP_WRAPPING
#undef ANYWARP_UPDATE
#undef ANYWARP_SCOPES
