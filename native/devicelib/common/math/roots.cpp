// Roots and the lengths of vectors.
#include "pair.h"
#include "polynomials.h"

namespace math {

// The pragma lets a target that has a good estimate use it.
template <class T>
T rsqrt(T x) {
#pragma clang fp reciprocal(on)
  return 1 / sqrt(x);
}

// |x| = base * 8^exponent, and base^(-1/3) to more than half the precision.
template <class T>
struct CubeRoot {
  T base, inverse;
  Signed<T> exponent;

  explicit CubeRoot(T x) {
    Split<T> parts = split(abs(x), kSqrtHalf<T>.high);
    exponent = Whole<T>::nearest(Whole<T>::of(parts.exponent).real(), T(1) / 3).integer();
    base = parts.fraction * power_of_two<T>(parts.exponent - 3 * exponent);
    inverse = rough_rcbrt(float(base) - 1.5f);
    if constexpr (!kIsFloat<T>) inverse = better_inverse();
  }

  T better_inverse() const {
    Pair<T> one = exact_product(inverse, inverse) * inverse * base;
    return fma((1 - one.high) - one.low, inverse * (T(1) / 3), inverse);
  }
};

template <class T>
T cbrt(T x) {
  CubeRoot parts(x);
  T slope = parts.inverse * parts.inverse, root = parts.base * slope;
  Pair<T> cube = exact_product(root, root) * root;
  root = fma((parts.base - cube.high) - cube.low, slope * (T(1) / 3), root);
  return choose(is_finite_nonzero(x), copysign(root * power_of_two<T>(parts.exponent), x), x);
}

template <class T>
T rcbrt(T x) {
  CubeRoot parts(x);
  T root = parts.better_inverse() * power_of_two<T>(-parts.exponent);
  return choose(is_finite_nonzero(x), copysign(root, x), 1 / x);
}

// A vector's squared length, after a scaling that keeps it in range.
template <class T>
struct Length {
  T largest = 0, scale, unscale;
  // The inverse needs the precise sum, and the length itself only the rough one.
  T rough = 0;
  Pair<T> square = {0};

  [[gnu::always_inline]] Length(int count, const T* parts) {
    for (int i = 0; i < count; i++) largest = at_least(largest, abs(parts[i]));
    constexpr T kStep = power_of_two<T>(kBias<T> * 3 / 4), kFar = power_of_two<T>(kBias<T> / 3);
    scale = choose(largest > kFar, 1 / kStep, choose(largest < 1 / kFar, kStep, T(1)));
    unscale = from_bits<T>(2 * bits(T(1)) - bits(scale));
    for (int i = 0; i < count; i++) {
      rough = fma(parts[i] * scale, parts[i] * scale, rough);
      Pair<T> term = exact_product(parts[i] * scale, parts[i] * scale);
      Pair<T> sum = exact_sum(square.high, term.high);
      square = {sum.high, square.low + (sum.low + term.low)};
    }
  }

  // An infinite part outweighs a NaN.
  T direct() const { return choose(is_finite(largest), sqrt(rough) * unscale, largest); }
  T inverse() const {
    T root = 1 / sqrt(square.high);
    Pair<T> one = square * root * root;
    T better = fma((1 - one.high) - one.low, root / 2, root) * scale;
    return choose(is_finite(largest), choose(square.high == 0, root, better), T(0));
  }
};

template <class T, class... Rest>
Length<T> length_of(T first, Rest... rest) {
  T parts[] = {first, rest...};
  return {1 + sizeof...(rest), parts};
}

}  // namespace math

ANYWARP_UNARY(rsqrt)
ANYWARP_UNARY(cbrt)
ANYWARP_UNARY(rcbrt)

ANYWARP_LIBRARY float __frsqrt_rn(float x) { return 1 / math::sqrt<double>(x); }

#define ANYWARP_LENGTHS(T, f, r, which)                                                      \
  ANYWARP_LIBRARY T r##hypot##f(T x, T y) { return math::length_of(x, y).which(); }          \
  ANYWARP_LIBRARY T r##norm3d##f(T x, T y, T z) { return math::length_of(x, y, z).which(); } \
  ANYWARP_LIBRARY T r##norm4d##f(T x, T y, T z, T w) {                                       \
    return math::length_of(x, y, z, w).which();                                              \
  }                                                                                          \
  ANYWARP_LIBRARY T r##norm##f(int count, const T* parts) {                                  \
    return math::Length(count, parts).which();                                               \
  }
ANYWARP_LENGTHS(float, f, , direct)
ANYWARP_LENGTHS(float, f, r, inverse)
ANYWARP_LENGTHS(double, , , direct)
ANYWARP_LENGTHS(double, , r, inverse)
