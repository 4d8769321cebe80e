// Part of family.h: what only device code has.

#define ANYWARP_FUSED(T, two)                                                                    \
  ANYWARP_DEVICE T __hfma##two(T a, T b, T c) {                                                  \
    using anywarp::narrow::operand;                                                              \
    return anywarp::narrow::like(a,                                                              \
                                 __builtin_elementwise_fma(operand(a), operand(b), operand(c))); \
  }                                                                                              \
  ANYWARP_DEVICE T __hfma##two##_sat(T a, T b, T c) {                                            \
    return anywarp::narrow::saturated(__hfma##two(a, b, c));                                     \
  }                                                                                              \
  ANYWARP_DEVICE T __hfma##two##_relu(T a, T b, T c) {                                           \
    return __hmax##two##_nan(__hfma##two(a, b, c), T());                                         \
  }
ANYWARP_FUSED(ANYWARP_ONE, )
ANYWARP_FUSED(ANYWARP_TWO, 2)
#undef ANYWARP_FUSED

// a * b + c, where each pair is a complex number.
ANYWARP_DEVICE ANYWARP_TWO __hcmadd(ANYWARP_TWO a, ANYWARP_TWO b, ANYWARP_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define ANYWARP_THROUGH_FLOAT(name, function)         \
  ANYWARP_DEVICE ANYWARP_ONE h##name(ANYWARP_ONE a) { \
    return ANYWARP_ROUND(function(ANYWARP_WIDEN(a))); \
  }                                                   \
  ANYWARP_DEVICE ANYWARP_TWO h2##name(ANYWARP_TWO a) { return {h##name(a.x), h##name(a.y)}; }
ANYWARP_THROUGH_FLOAT(ceil, ceilf)
ANYWARP_THROUGH_FLOAT(floor, floorf)
ANYWARP_THROUGH_FLOAT(rint, rintf)
ANYWARP_THROUGH_FLOAT(trunc, truncf)
ANYWARP_THROUGH_FLOAT(rcp, __frcp_rn)
ANYWARP_THROUGH_FLOAT(sqrt, sqrtf)
ANYWARP_THROUGH_FLOAT(rsqrt, rsqrtf)
ANYWARP_THROUGH_FLOAT(exp, expf)
ANYWARP_THROUGH_FLOAT(exp2, exp2f)
ANYWARP_THROUGH_FLOAT(exp10, exp10f)
ANYWARP_THROUGH_FLOAT(log, logf)
ANYWARP_THROUGH_FLOAT(log2, log2f)
ANYWARP_THROUGH_FLOAT(log10, log10f)
ANYWARP_THROUGH_FLOAT(sin, sinf)
ANYWARP_THROUGH_FLOAT(cos, cosf)
ANYWARP_THROUGH_FLOAT(tanh, tanhf)
ANYWARP_THROUGH_FLOAT(tanh_approx, __tanhf)
#undef ANYWARP_THROUGH_FLOAT

ANYWARP_SHUFFLES(ANYWARP_ONE)
ANYWARP_SHUFFLES(ANYWARP_TWO)

#if ANYWARP_IS_HALF && defined(__CUDA_ARCH__)
#define ANYWARP_ATOMIC_ADD(T, Word, add, type, constraint)  \
  ANYWARP_DEVICE T atomicAdd(T* to, T value) {              \
    Word old, bits = anywarp::narrow::bitCast<Word>(value); \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"    \
                 : "=" constraint(old)                      \
                 : "l"(to), constraint(bits)                \
                 : "memory");                               \
    return anywarp::narrow::bitCast<T>(old);                \
  }
#else
#define ANYWARP_ATOMIC_ADD(T, Word, add, type, constraint)                                    \
  ANYWARP_DEVICE T atomicAdd(T* to, T value) {                                                \
    using anywarp::narrow::bitCast;                                                           \
    Word seen = __atomic_load_n((Word*)to, __ATOMIC_RELAXED), expected;                       \
    do {                                                                                      \
      expected = seen;                                                                        \
      seen = atomicCAS((Word*)to, expected, bitCast<Word>(add(bitCast<T>(expected), value))); \
    } while (seen != expected);                                                               \
    return bitCast<T>(seen);                                                                  \
  }
#endif
ANYWARP_ATOMIC_ADD(ANYWARP_ONE, unsigned short, __hadd_rn, "f16", "h")
ANYWARP_ATOMIC_ADD(ANYWARP_TWO, unsigned, __hadd2_rn, "f16x2", "r")
#undef ANYWARP_ATOMIC_ADD
