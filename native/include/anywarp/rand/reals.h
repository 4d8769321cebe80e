// From random bits to uniform and normal reals, rounded as cuRAND rounds them.
#pragma once

#include <anywarp/device/math_extras.h>
#include <cuda_runtime.h>
#include <math.h>

namespace __anywarp_rand {

typedef unsigned long long Bits64;

constexpr float kStep32f = 1.0f / 4294967296.0f, kTurnf = 6.2831855f;
constexpr double kStep32 = 1.0 / 4294967296.0, kStep53 = 1.0 / 9007199254740992.0;
constexpr double kPi = 3.141592653589793, kRootOfTwo = 1.4142135623730951;

// All of these lie in (0, 1].
ANYWARP_ANYWHERE float unitFloat(unsigned x) { return x * kStep32f + kStep32f / 2; }
ANYWARP_ANYWHERE float unitFloat(Bits64 x) { return unitFloat(unsigned(x >> 32)); }
ANYWARP_ANYWHERE double unitDouble(unsigned x) { return x * kStep32 + kStep32; }
ANYWARP_ANYWHERE double unitDouble(Bits64 x) { return (x >> 11) * kStep53 + kStep53 / 2; }
ANYWARP_ANYWHERE double unitDouble(unsigned low, unsigned high) {
  return (low ^ (Bits64)high << 21) * kStep53 + kStep53 / 2;
}

// Box and Muller's transform.
ANYWARP_ANYWHERE float2 normalPairAtAngle(float unit, float angle) {
  float radius = sqrtf(-2 * logf(unit)), sine, cosine;
#ifdef __CUDA_ARCH__
  __sincosf(angle, &sine, &cosine);
#else
  sine = sinf(angle), cosine = cosf(angle);
#endif
  return make_float2(radius * sine, radius * cosine);
}

ANYWARP_ANYWHERE float2 normalPair(unsigned x, unsigned y) {
  return normalPairAtAngle(unitFloat(x), y * (kStep32f * kTurnf) + kStep32f * kTurnf / 2);
}

ANYWARP_ANYWHERE double2 normalPair(double unit, double turns) {
  double radius = sqrt(-2 * log(unit)), sine, cosine;
#ifdef __CUDA_ARCH__
  sincospi(2 * turns, &sine, &cosine);
#else
  sine = sin(2 * turns * kPi), cosine = cos(2 * turns * kPi);
#endif
  return make_double2(radius * sine, radius * cosine);
}

// By the inverse of the distribution function, which keeps a quasirandom sequence's evenness. The
// upper half is mirrored, since small numbers have more precision than those near 1.
template <class Word>
ANYWARP_ANYWHERE bool isUpperHalf(Word x) {
  return x > ~(~Word(0) >> 1);
}
template <class Word>
ANYWARP_ANYWHERE float normalFloatAt(Word x) {
  float sign = isUpperHalf(x) ? 1 : -1;
  return sign * float(kRootOfTwo) * erfcinvf(2 * unitFloat(sign > 0 ? ~x : x));
}
ANYWARP_ANYWHERE double centredDouble(unsigned x) { return x * kStep32 + kStep32 / 2; }
ANYWARP_ANYWHERE double centredDouble(Bits64 x) { return unitDouble(x); }
template <class Word>
ANYWARP_ANYWHERE double normalDoubleAt(Word x) {
  double sign = isUpperHalf(x) ? 1 : -1;
  return sign * kRootOfTwo * erfcinv(2 * centredDouble(sign > 0 ? ~x : x));
}

ANYWARP_ANYWHERE float logNormal(float normal, float mean, float deviation) {
  return expf(mean + deviation * normal);
}
ANYWARP_ANYWHERE double logNormal(double normal, double mean, double deviation) {
  return exp(mean + deviation * normal);
}

}  // namespace __anywarp_rand
