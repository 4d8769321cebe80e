// Complex numbers as pairs, for C and C++ on the host and the device.
#pragma once

#include <anywarp/qualifiers.h>
#include <math.h>
#include <vector_types.h>

#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define ANYWARP_COMPLEX(Z, T, f)                                                         \
  ANYWARP_ANYWHERE Z make_##Z(T real, T imaginary) {                                     \
    Z z = {real, imaginary};                                                             \
    return z;                                                                            \
  }                                                                                      \
  ANYWARP_ANYWHERE T cuCreal##f(Z z) { return z.x; }                                     \
  ANYWARP_ANYWHERE T cuCimag##f(Z z) { return z.y; }                                     \
  ANYWARP_ANYWHERE T cuCabs##f(Z z) { return hypot##f(z.x, z.y); }                       \
  ANYWARP_ANYWHERE Z cuConj##f(Z z) { return make_##Z(z.x, -z.y); }                      \
  ANYWARP_ANYWHERE Z cuCadd##f(Z a, Z b) { return make_##Z(a.x + b.x, a.y + b.y); }      \
  ANYWARP_ANYWHERE Z cuCsub##f(Z a, Z b) { return make_##Z(a.x - b.x, a.y - b.y); }      \
  ANYWARP_ANYWHERE Z cuCmul##f(Z a, Z b) {                                               \
    return make_##Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
  }                                                                                      \
  ANYWARP_ANYWHERE Z cuCfma##f(Z a, Z b, Z c) {                                          \
    return make_##Z(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);           \
  }                                                                                      \
  /* Both are first divided by the divisor's size, so that its square stays in range. */ \
  ANYWARP_ANYWHERE Z cuCdiv##f(Z a, Z b) {                                               \
    T shrink = 1 / (fabs##f(b.x) + fabs##f(b.y));                                        \
    Z top = {a.x * shrink, a.y * shrink}, bottom = {b.x * shrink, b.y * shrink};         \
    Z product = cuCmul##f(top, cuConj##f(bottom));                                       \
    T inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                         \
    return make_##Z(product.x * inverse, product.y * inverse);                           \
  }
ANYWARP_COMPLEX(cuFloatComplex, float, f)
ANYWARP_COMPLEX(cuDoubleComplex, double, )
#undef ANYWARP_COMPLEX

ANYWARP_ANYWHERE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
ANYWARP_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
ANYWARP_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}
