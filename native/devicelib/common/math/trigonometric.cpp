// The trigonometric functions and their inverses.
#include "trigonometric.h"

namespace math {

template <class T>
T sin(T x) {
  return flip_sign(reduce(abs(x)).sin(), bits(x));
}

template <class T>
T cos(T x) {
  return reduce(abs(x)).cos();
}

template <class T>
void sincos(T x, T* sine, T* cosine) {
  Angle<T> angle = reduce(abs(x));
  *sine = flip_sign(angle.sin(), bits(x));
  *cosine = angle.cos();
}

template <class T>
T tan(T x) {
  Angle<T> angle = reduce(abs(x));
  if constexpr (kIsFloat<T>) {
    return flip_sign(angle.sin() / angle.cos(), bits(x));
  } else {
    Pair<T> sine = angle.sine_of_rest(), cosine = angle.cosine_of_rest();
    bool is_turned = angle.quadrant & 1;
    Pair<T> ratio = choose(is_turned, -cosine, sine) / choose(is_turned, sine, cosine);
    return flip_sign(ratio.rounded(), bits(x));
  }
}

template <class T>
T cospi(T x) {
  Angle<T> angle = half_turns(abs(x));
  angle.quadrant++;
  return angle.precise_sin() + 0;
}

// asin(size) up to 0.5; past that, where the series is slow, acos(size) / 2.
template <class T>
T folded_asin(T size) {
  bool is_folded = size > T(0.5);
  T half_gap = fma(size, -0.5, 0.5), square = choose(is_folded, half_gap, size * size);
  T r = choose(is_folded, sqrt(half_gap), size);
  return fma(square * asin_tail(square), r, r);
}

template <class T>
T subtract_from(Pair<T> minuend, T x) {
  return minuend.high - (x - minuend.low);
}

template <class T>
T asin(T x) {
  T angle = folded_asin(abs(x));
  return copysign(choose(abs(x) > T(0.5), subtract_from(kHalfPi<T>, 2 * angle), angle), x);
}

template <class T>
T acos(T x) {
  T angle = folded_asin(abs(x));
  T outer = choose(x < 0, subtract_from(kPi<T>, 2 * angle), 2 * angle);
  return choose(abs(x) > T(0.5), outer, subtract_from(kHalfPi<T>, copysign(angle, x)));
}

// atan(ratio), or atan(1 / ratio) if it is steep, for a ratio in [0, 1].
template <class T>
T first_quadrant_atan(T ratio, bool is_steep) {
  T square = ratio * ratio, angle = fma(square * atan_tail(square), ratio, ratio);
  return choose(is_steep, subtract_from(kHalfPi<T>, angle), angle);
}

template <class T>
T atan(T x) {
  T size = abs(x);
  return copysign(first_quadrant_atan(choose(size > 1, 1 / size, size), size > 1), x);
}

template <class T>
T atan2(T y, T x) {
  T rise = abs(y), run = abs(x);
  bool is_steep = rise > run;
  T ratio = choose(is_steep, run, rise) / choose(is_steep, rise, run);
  T angle = first_quadrant_atan(ratio, is_steep);
  // Two zeros or two infinities have no ratio.
  angle = choose(rise == run, choose(run == 0, T(0), kPi<T>.high / 4), angle);
  return copysign(choose(is_negative(x), subtract_from(kPi<T>, angle), angle), y);
}

}  // namespace math

ANYWARP_UNARY(sin)
ANYWARP_UNARY(cos)
ANYWARP_UNARY(tan)
ANYWARP_UNARY(sinpi)
ANYWARP_UNARY(cospi)
ANYWARP_UNARY(asin)
ANYWARP_UNARY(acos)
ANYWARP_UNARY(atan)
ANYWARP_BINARY(atan2)

#define ANYWARP_SINE_AND_COSINE(T, f)                                                        \
  ANYWARP_LIBRARY void sincos##f(T x, T* sine, T* cosine) { math::sincos(x, sine, cosine); } \
  ANYWARP_LIBRARY void sincospi##f(T x, T* sine, T* cosine) {                                \
    *sine = math::sinpi(x), *cosine = math::cospi(x);                                        \
  }
ANYWARP_SINE_AND_COSINE(float, f)
ANYWARP_SINE_AND_COSINE(double, )
