// cuComplex.h under HIP's names.
#pragma once

#include <cuComplex.h>
#include <hip/hip_runtime.h>

typedef cuFloatComplex hipFloatComplex, hipComplex;
typedef cuDoubleComplex hipDoubleComplex;

#define ANYWARP_COMPLEX(Precision, Z, T, f)                                            \
  ANYWARP_ANYWHERE Z make_hip##Precision##Complex(T x, T y) { return make_##Z(x, y); } \
  ANYWARP_ANYWHERE T hipCsqabs##f(Z z) { return z.x * z.x + z.y * z.y; }               \
  ANYWARP_ANYWHERE T hipCreal##f(Z z) { return cuCreal##f(z); }                        \
  ANYWARP_ANYWHERE T hipCimag##f(Z z) { return cuCimag##f(z); }                        \
  ANYWARP_ANYWHERE T hipCabs##f(Z z) { return cuCabs##f(z); }                          \
  ANYWARP_ANYWHERE Z hipConj##f(Z z) { return cuConj##f(z); }                          \
  ANYWARP_ANYWHERE Z hipCadd##f(Z a, Z b) { return cuCadd##f(a, b); }                  \
  ANYWARP_ANYWHERE Z hipCsub##f(Z a, Z b) { return cuCsub##f(a, b); }                  \
  ANYWARP_ANYWHERE Z hipCmul##f(Z a, Z b) { return cuCmul##f(a, b); }                  \
  ANYWARP_ANYWHERE Z hipCdiv##f(Z a, Z b) { return cuCdiv##f(a, b); }                  \
  ANYWARP_ANYWHERE Z hipCfma##f(Z a, Z b, Z c) { return cuCfma##f(a, b, c); }
ANYWARP_COMPLEX(Float, cuFloatComplex, float, f)
ANYWARP_COMPLEX(Double, cuDoubleComplex, double, )
#undef ANYWARP_COMPLEX

ANYWARP_ANYWHERE hipComplex make_hipComplex(float x, float y) { return make_cuComplex(x, y); }
ANYWARP_ANYWHERE hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) {
  return cuComplexFloatToDouble(z);
}
ANYWARP_ANYWHERE hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return cuComplexDoubleToFloat(z);
}
