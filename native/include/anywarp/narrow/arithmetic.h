// Part of family.h: arithmetic. Device code does it in the compiler's own 16-bit types, which
// stage 2 keeps on a target that has them and widens on any other.

#define ANYWARP_OPERAND ANYWARP_FORMAT::Operand
#define ANYWARP_OPERANDS ANYWARP_NAME(, Operands)

namespace anywarp {
namespace narrow {

typedef ANYWARP_OPERAND ANYWARP_OPERANDS __attribute__((vector_size(2 * sizeof(ANYWARP_OPERAND))));

#ifdef __CUDA_ARCH__
ANYWARP_ANYWHERE ANYWARP_OPERAND operand(ANYWARP_ONE a) { return bitCast<ANYWARP_OPERAND>(a); }
ANYWARP_ANYWHERE ANYWARP_OPERANDS operand(ANYWARP_TWO a) { return bitCast<ANYWARP_OPERANDS>(a); }
ANYWARP_ANYWHERE ANYWARP_ONE like(ANYWARP_ONE, ANYWARP_OPERAND x) {
  return bitCast<ANYWARP_ONE>(x);
}
ANYWARP_ANYWHERE ANYWARP_TWO like(ANYWARP_TWO, ANYWARP_OPERANDS x) {
  return bitCast<ANYWARP_TWO>(x);
}
#else
ANYWARP_ANYWHERE float operand(ANYWARP_ONE a) { return ANYWARP_WIDEN(a); }
ANYWARP_ANYWHERE ANYWARP_OPERANDS operand(ANYWARP_TWO a) {
  return ANYWARP_OPERANDS{operand(a.x), operand(a.y)};
}
ANYWARP_ANYWHERE ANYWARP_ONE like(ANYWARP_ONE, float x) { return ANYWARP_ROUND(x); }
ANYWARP_ANYWHERE ANYWARP_TWO like(ANYWARP_TWO a, ANYWARP_OPERANDS x) {
  return {like(a.x, x[0]), like(a.y, x[1])};
}
#endif

ANYWARP_ANYWHERE ANYWARP_ONE saturated(ANYWARP_ONE a) {
  float x = ANYWARP_WIDEN(a);
  return ANYWARP_ROUND(x > 0 && !isNan(x) ? (x < 1 ? x : 1) : 0);
}
ANYWARP_ANYWHERE ANYWARP_TWO saturated(ANYWARP_TWO a) { return {saturated(a.x), saturated(a.y)}; }

}  // namespace narrow
}  // namespace anywarp
#undef ANYWARP_OPERAND
#undef ANYWARP_OPERANDS

#ifdef __CUDA_ARCH__
#define ANYWARP_UNFUSED _Pragma("clang fp contract(off)")
#else
#define ANYWARP_UNFUSED
#endif
#if ANYWARP_IS_HALF
#define ANYWARP_USUAL
#else
#define ANYWARP_USUAL ANYWARP_UNFUSED
#endif

#define ANYWARP_BINARY(T, name, op, fusing)                             \
  ANYWARP_ANYWHERE T name(T a, T b) {                                   \
    fusing return anywarp::narrow::like(                                \
        a, anywarp::narrow::operand(a) op anywarp::narrow::operand(b)); \
  }
#define ANYWARP_FORMS(T, name, op)                  \
  ANYWARP_BINARY(T, name, op, ANYWARP_USUAL)        \
  ANYWARP_BINARY(T, name##_rn, op, ANYWARP_UNFUSED) \
  ANYWARP_ANYWHERE T name##_sat(T a, T b) { return anywarp::narrow::saturated(name(a, b)); }
#define ANYWARP_ARITHMETIC(T, two)                                 \
  ANYWARP_FORMS(T, __hadd##two, +)                                 \
  ANYWARP_FORMS(T, __hsub##two, -)                                 \
  ANYWARP_FORMS(T, __hmul##two, *)                                 \
  ANYWARP_BINARY(T, __h##two##div, /, ANYWARP_UNFUSED)             \
  ANYWARP_ANYWHERE T __hneg##two(T a) {                            \
    return anywarp::narrow::like(a, -anywarp::narrow::operand(a)); \
  }
ANYWARP_ARITHMETIC(ANYWARP_ONE, )
ANYWARP_ARITHMETIC(ANYWARP_TWO, 2)
#undef ANYWARP_ARITHMETIC
#undef ANYWARP_FORMS
#undef ANYWARP_BINARY
#undef ANYWARP_USUAL
#undef ANYWARP_UNFUSED

ANYWARP_ANYWHERE ANYWARP_ONE __habs(ANYWARP_ONE a) {
  unsigned short size = a.__x & 0x7fff;
  return ANYWARP_FROM_BITS(size > ANYWARP_FORMAT::kInfinity ? 0x7fff : size);
}
ANYWARP_ANYWHERE ANYWARP_TWO __habs2(ANYWARP_TWO a) { return {__habs(a.x), __habs(a.y)}; }

// clang-format off
#define ANYWARP_OPERATOR(T, op, function)                                          \
  ANYWARP_ANYWHERE T operator op(const T& a, const T& b) { return function(a, b); } \
  ANYWARP_ANYWHERE T& operator op##=(T& a, const T& b) { return a = function(a, b); }
#define ANYWARP_STEP(T, op, step)                                                  \
  ANYWARP_ANYWHERE T& operator op##op(T& a) { return a op##= step; }               \
  ANYWARP_ANYWHERE T operator op##op(T& a, int) { T old = a; return a op##= step, old; }
#define ANYWARP_OPERATORS(T, two, one)                                 \
  ANYWARP_OPERATOR(T, +, __hadd##two)                                  \
  ANYWARP_OPERATOR(T, -, __hsub##two)                                  \
  ANYWARP_OPERATOR(T, *, __hmul##two)                                  \
  ANYWARP_OPERATOR(T, /, __h##two##div)                                \
  ANYWARP_STEP(T, +, one)                                              \
  ANYWARP_STEP(T, -, one)                                              \
  ANYWARP_ANYWHERE T operator+(const T& a) { return a; }               \
  ANYWARP_ANYWHERE T operator-(const T& a) { return __hneg##two(a); }
// clang-format on
#if ANYWARP_OPERATES
ANYWARP_OPERATORS(ANYWARP_ONE, , ANYWARP_ROUND(1))
#endif
#if ANYWARP_PAIR_OPERATES
ANYWARP_OPERATORS(ANYWARP_TWO, 2, ANYWARP_NAME(__float2, 2_rn)(1))
#endif
#undef ANYWARP_OPERATORS
#undef ANYWARP_STEP
#undef ANYWARP_OPERATOR
