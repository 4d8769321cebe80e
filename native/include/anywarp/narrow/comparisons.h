// Part of family.h: comparisons, minima and maxima.

ANYWARP_ANYWHERE bool __hisnan(ANYWARP_ONE a) {
  return (a.__x & 0x7fffu) > ANYWARP_FORMAT::kInfinity;
}
ANYWARP_ANYWHERE int __hisinf(ANYWARP_ONE a) {
  return (a.__x & 0x7fffu) != ANYWARP_FORMAT::kInfinity ? 0 : a.__x >> 15 ? -1 : 1;
}
ANYWARP_ANYWHERE ANYWARP_TWO __hisnan2(ANYWARP_TWO a) {
  return ANYWARP_NAME(__floats2, 2_rn)(__hisnan(a.x), __hisnan(a.y));
}

// `u` marks the forms that are true of a NaN.
#define ANYWARP_COMPARISON(name, u, test)                                                 \
  ANYWARP_ANYWHERE bool __h##name##u(ANYWARP_ONE a, ANYWARP_ONE b) {                      \
    float x = ANYWARP_WIDEN(a), y = ANYWARP_WIDEN(b);                                     \
    return test;                                                                          \
  }                                                                                       \
  ANYWARP_ANYWHERE ANYWARP_TWO __h##name##u##2(ANYWARP_TWO a, ANYWARP_TWO b) {            \
    return ANYWARP_NAME(__floats2, 2_rn)(__h##name##u(a.x, b.x), __h##name##u(a.y, b.y)); \
  }                                                                                       \
  ANYWARP_ANYWHERE unsigned __h##name##u##2_mask(ANYWARP_TWO a, ANYWARP_TWO b) {          \
    return __h##name##u(a.x, b.x) * 0xffffu | __h##name##u(a.y, b.y) * 0xffff0000u;       \
  }                                                                                       \
  ANYWARP_ANYWHERE bool __hb##name##u##2(ANYWARP_TWO a, ANYWARP_TWO b) {                  \
    return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y);                              \
  }
#define ANYWARP_OPPOSITES(name, opposite, test) \
  ANYWARP_COMPARISON(name, , test)              \
  ANYWARP_COMPARISON(opposite, u, !(test))
ANYWARP_OPPOSITES(eq, ne, x == y)
ANYWARP_OPPOSITES(ne, eq, x<y || x> y)
ANYWARP_OPPOSITES(lt, ge, x < y)
ANYWARP_OPPOSITES(le, gt, x <= y)
ANYWARP_OPPOSITES(gt, le, x > y)
ANYWARP_OPPOSITES(ge, lt, x >= y)
#undef ANYWARP_OPPOSITES
#undef ANYWARP_COMPARISON

// clang-format off
#define ANYWARP_OPERATOR(T, op, function) \
  ANYWARP_ANYWHERE bool operator op(const T& a, const T& b) { return function(a, b); }
// clang-format on
#define ANYWARP_OPERATORS(T, prefix, two)   \
  ANYWARP_OPERATOR(T, ==, prefix##eq##two)  \
  ANYWARP_OPERATOR(T, !=, prefix##neu##two) \
  ANYWARP_OPERATOR(T, <, prefix##lt##two)   \
  ANYWARP_OPERATOR(T, <=, prefix##le##two)  \
  ANYWARP_OPERATOR(T, >, prefix##gt##two)   \
  ANYWARP_OPERATOR(T, >=, prefix##ge##two)
#if ANYWARP_OPERATES
ANYWARP_OPERATORS(ANYWARP_ONE, __h, )
#endif
#if ANYWARP_PAIR_OPERATES
ANYWARP_OPERATORS(ANYWARP_TWO, __hb, 2)
#endif
#undef ANYWARP_OPERATORS
#undef ANYWARP_OPERATOR

#ifdef __CUDA_ARCH__
#define ANYWARP_PICK(T, name, builtin)                                                        \
  ANYWARP_ANYWHERE T name(T a, T b) {                                                         \
    using anywarp::narrow::operand;                                                           \
    return anywarp::narrow::like(a, __builtin_elementwise_##builtin(operand(a), operand(b))); \
  }
#define ANYWARP_EXTREME(name, builtin, beats, ofZeros) \
  ANYWARP_PICK(ANYWARP_ONE, name##_nan, builtin)       \
  ANYWARP_PICK(ANYWARP_TWO, name##2_nan, builtin)      \
  ANYWARP_PICK(ANYWARP_ONE, name, builtin##num)        \
  ANYWARP_PICK(ANYWARP_TWO, name##2, builtin##num)
#else
// Of two equal numbers only zeros differ, and `ofZeros` picks their sign.
#define ANYWARP_EXTREME(name, builtin, beats, ofZeros)                         \
  ANYWARP_ANYWHERE ANYWARP_ONE name##_nan(ANYWARP_ONE a, ANYWARP_ONE b) {      \
    unsigned short tie = __heq(a, b) ? a.__x ofZeros b.__x : 0x7fff;           \
    return ANYWARP_FROM_BITS(beats(a, b) ? a.__x : beats(b, a) ? b.__x : tie); \
  }                                                                            \
  ANYWARP_ANYWHERE ANYWARP_ONE name(ANYWARP_ONE a, ANYWARP_ONE b) {            \
    return name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b);               \
  }                                                                            \
  ANYWARP_ANYWHERE ANYWARP_TWO name##2_nan(ANYWARP_TWO a, ANYWARP_TWO b) {     \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                       \
  }                                                                            \
  ANYWARP_ANYWHERE ANYWARP_TWO name##2(ANYWARP_TWO a, ANYWARP_TWO b) {         \
    return {name(a.x, b.x), name(a.y, b.y)};                                   \
  }
#endif
ANYWARP_EXTREME(__hmax, maximum, __hgt, &)
ANYWARP_EXTREME(__hmin, minimum, __hlt, |)
#undef ANYWARP_PICK
#undef ANYWARP_EXTREME
