// Bessel functions. Below 8 the roots are factored out, so that the error stays relative.
#include "exponential.h"
#include "trigonometric.h"

namespace math {

template <class T>
constexpr T kTwoOverPi = 2 / kPi<double>.high;

template <class T>
T minus(T x, Pair<T> root) {
  return (x - root.high) - root.low;
}

template <class T>
T square_minus(T x, Pair<T> root) {
  Pair<T> square = root * root;
  return fma(x, x, -square.high) - square.low;
}

// J and Y from 8 on: a fading wave.
template <class T>
T wave(T x, int order, bool is_second_kind) {
  T inverse = 1 / x, u = fma(inverse * inverse, 128, -1);
  T even = order ? hankel_p1(u) : hankel_p0(u), odd = order ? hankel_q1(u) : hankel_q0(u);
  Angle<T> angle = reduce(x);
  angle.quadrant -= order + is_second_kind;
  T sine = angle.sin(), cosine = angle.cos();
  T sum = fma(even, cosine + sine, odd * inverse * (cosine - sine));
  return choose(x == kInfinity<T>, T(0), sum / sqrt(x));
}

template <class T>
T j0(T x) {
  if (!(abs(x) < 8)) return wave(abs(x), 0, false);
  T roots = square_minus(x, kJ0Root1<T>) * square_minus(x, kJ0Root2<T>);
  T result = roots * square_minus(x, kJ0Root3<T>) * j0_rest(fma(x, x, -64));
  return choose(abs(x) < T(0x1p-13), fma(x, x / -4, 1), result);
}

template <class T>
T j1(T x) {
  if (!(abs(x) < 8)) return flip_sign(wave(abs(x), 1, false), bits(x));
  return square_minus(x, kJ1Root1<T>) * square_minus(x, kJ1Root2<T>) * j1_rest(fma(x, x, -64)) * x;
}

template <class T>
T around(T x, Pair<T> root, T (*rest)(T)) {
  return minus(x, root) * rest((x - root.high) / (x + root.high));
}

template <class T>
T y0(T x) {
  if (x < T(0.5)) return fma(log(x), y0_logarithmic(x * x), y0_regular(x * x));
  if (x < T(2.25)) return around(x, kY0Root1<T>, y0_around1);
  if (x < T(5.5)) return around(x, kY0Root2<T>, y0_around2);
  if (x < 8) return around(x, kY0Root3<T>, y0_around3);
  return wave(x, 0, true);
}

template <class T>
T y1(T x) {
  if (x == 0) return -kInfinity<T>;
  if (x < 1) {
    return fma(x, fma(log(x), y1_logarithmic(x * x), y1_regular(x * x)), -kTwoOverPi<T> / x);
  }
  if (x < T(3.75)) return around(x, kY1Root1<T>, y1_around1);
  if (x < 7) return around(x, kY1Root2<T>, y1_around2);
  if (x < 8) return around(x, kY1Root3<T>, y1_around3);
  return wave(x, 1, true);
}

// Climbs from orders 0 and 1, which is stable for Y, and for J while the order is below x.
template <class T>
T climb(int order, T x, T current, T next) {
  for (int k = 1; k < order && is_finite(next); k++) {
    T after = fma(2 * T(k) / x, next, -current);
    current = next, next = after;
  }
  return order == 0 ? current : next;
}

template <class T>
T jn(int order, T x) {
  if (order < 0) return kNan<T>;
  T size = abs(x), first = j0(size), second = j1(size), result;
  if (order < 2 || !(size <= order)) {
    result = climb(order, size, first, second);
  } else {
    // Descends the continued fraction for J(k) / J(k - 1), from where its start is forgotten.
    T ratio = 0, product = 1;
    for (unsigned k = order + 16u + unsigned(6 * sqrt(size)); k > 1 && product != 0; k--) {
      T divisor = fma(-size, ratio, 2 * T(k));
      ratio = size / choose(divisor == 0, power_of_two<T>(-kFractionBits<T>), divisor);
      if (k <= unsigned(order)) product *= ratio;
    }
    // Near a root of J1 its ratio to J2 is inexact, so J0 is the anchor there.
    result =
        product * choose(abs(first) > abs(second), first * size / fma(-size, ratio, 2), second);
  }
  return order & 1 ? flip_sign(result, bits(x)) : result;
}

template <class T>
T yn(int order, T x) {
  return order < 0 ? kNan<T> : climb(order, x, y0(x), y1(x));
}

// rest * exp(x) / sqrt(x), which is finite for longer than exp(x).
template <class T>
T growing(T x, T rest) {
  auto [fraction, exponent] = precise_exp(Pair<T>{x});
  return exponent.scale(fraction.rounded() * rest / sqrt(at_most(x, kExpLimit<T>)));
}

template <class T>
T cyl_bessel_i0(T x) {
  T size = abs(x);
  return size < 8 ? fma(i0_tail(x * x) * x, x, 1) : growing(size, i0_far(16 / size - 1));
}

template <class T>
T cyl_bessel_i1(T x) {
  T size = abs(x);
  if (size < 8) return fma(i1_tail(x * x) * x, x, 0.5) * x;
  return copysign(growing(size, i1_far(16 / size - 1)), x);
}

}  // namespace math

ANYWARP_UNARY(j0)
ANYWARP_UNARY(j1)
ANYWARP_UNARY(y0)
ANYWARP_UNARY(y1)
ANYWARP_UNARY(cyl_bessel_i0)
ANYWARP_UNARY(cyl_bessel_i1)
ANYWARP_LIBRARY float jnf(int order, float x) { return math::jn(order, x); }
ANYWARP_LIBRARY double jn(int order, double x) { return math::jn(order, x); }
ANYWARP_LIBRARY float ynf(int order, float x) { return math::yn(order, x); }
ANYWARP_LIBRARY double yn(int order, double x) { return math::yn(order, x); }
