// Correctly rounded arithmetic, for drivers whose own is only close.
#include "library.h"

namespace {

template <class T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr int kDigits = 23, kBias = 127;
  static constexpr float kSplitter = 0x1p12f + 1;
};
template <>
struct Format<double> {
  using Bits = unsigned long;
  static constexpr int kDigits = 52, kBias = 1023;
  static constexpr double kSplitter = 0x1p27 + 1;
};

#define ANYWARP_INLINE __attribute__((always_inline))

// Subnormals are only ever handled as integers, since the driver may flush them.
template <class T>
struct Exact : Format<T> {
  using typename Format<T>::Bits;
  using Format<T>::kDigits, Format<T>::kBias;
  static constexpr Bits kOne = 1, kSign = kOne << (8 * sizeof(T) - 1), kHidden = kOne << kDigits;
  static constexpr Bits kInfinity = kSign - kHidden;

  static ANYWARP_INLINE Bits bits(T x) { return __builtin_bit_cast(Bits, x); }
  static ANYWARP_INLINE T number(Bits x) { return __builtin_bit_cast(T, x); }
  static ANYWARP_INLINE T power(int n) { return number(Bits(n + kBias) << kDigits); }
  static ANYWARP_INLINE T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
  static ANYWARP_INLINE bool isOrdinary(T x) { return (bits(x) & ~kSign) - 1 < kInfinity - 1; }
  static ANYWARP_INLINE bool isModerate(T x) {
    return __builtin_elementwise_abs(x) >= power(-kBias / 3) &&
           __builtin_elementwise_abs(x) <= power(kBias / 3);
  }
  // Beside a zero, an infinity or a NaN, only the sign of an ordinary number matters.
  static ANYWARP_INLINE T signOnly(T x) {
    return isOrdinary(x) ? number((bits(x) & kSign) | bits(1)) : x;
  }

  struct Scaled {
    T fraction;  // Its magnitude is in [1, 2).
    int exponent;
  };

  static ANYWARP_INLINE Scaled split(T x) {
    Bits magnitude = bits(x) & ~kSign;
    bool isSubnormal = magnitude < kHidden;
    magnitude = isSubnormal ? bits(T(magnitude)) : magnitude;
    int exponent = int(magnitude >> kDigits) - kBias - (isSubnormal ? kBias + kDigits - 1 : 0);
    return {number((bits(x) & kSign) | bits(1) | (magnitude & (kHidden - 1))), exponent};
  }

  // `rounded` times two to the `exponent`. The true value lies beyond it in the direction of
  // `rest`.
  static ANYWARP_INLINE T scale(T rounded, T rest, int exponent) {
    Bits sign = bits(rounded) & kSign, magnitude = bits(rounded) & ~kSign;
    int biased = int(magnitude >> kDigits) + exponent;
    Bits digits = (magnitude & (kHidden - 1)) | kHidden;
    bool isBelow = (bits(rest) & kSign) != sign;
    Bits finer = 4 * digits + (rest == 0 ? 0 : isBelow ? -1 : 1);
    int dropped = __builtin_elementwise_min(__builtin_elementwise_max(3 - biased, 3), kDigits + 5);
    Bits subnormal = (finer + (kOne << (dropped - 1)) - 1 + (finer >> dropped & 1)) >> dropped;
    Bits normal = biased > 2 * kBias ? kInfinity : digits + (Bits(biased - 1) << kDigits);
    return number(sign | (biased > 0 ? normal : subnormal));
  }

  static ANYWARP_INLINE T moderateQuotient(T a, T b) {
    T inverse = 1 / b;
    inverse = fma(fma(-b, inverse, 1), inverse, inverse);
    T quotient = a * inverse;
    quotient = fma(fma(-b, quotient, a), inverse, quotient);
    return fma(fma(-b, quotient, a), inverse, quotient);
  }

  static ANYWARP_INLINE T divide(T a, T b) {
    if (isModerate(a) && isModerate(b)) return moderateQuotient(a, b);
    if (!isOrdinary(a) || !isOrdinary(b)) return signOnly(a) / signOnly(b);
    Scaled x = split(a), y = split(b);
    T quotient = moderateQuotient(x.fraction, y.fraction);
    return scale(quotient, fma(-y.fraction, quotient, x.fraction) * y.fraction,
                 x.exponent - y.exponent);
  }

  static ANYWARP_INLINE T moderateRoot(T x) {
    T root = __builtin_elementwise_sqrt(x);
    root = fma(fma(-root, root, x), T(0.5) / root, root);
    // Tuckerman's test: the products with its neighbours must lie on either side.
    T below = number(bits(root) - 1), above = number(bits(root) + 1);
    return fma(-below, root, x) <= 0 ? below : fma(-above, root, x) > 0 ? above : root;
  }

  static ANYWARP_INLINE T root(T x) {
    if (x >= power(-kBias / 3) && x <= power(kBias / 3)) return moderateRoot(x);
    if (!isOrdinary(x) || bits(x) & kSign) return __builtin_elementwise_sqrt(signOnly(x));
    Scaled y = split(x);
    return moderateRoot(y.exponent & 1 ? 2 * y.fraction : y.fraction) * power(y.exponent >> 1);
  }

  struct Pair {
    T rounded, rest;
  };

  static ANYWARP_INLINE Pair sum(T a, T b) {
    T total = a + b, fromB = total - a;
    return {total, (a - (total - fromB)) + (b - fromB)};
  }

  static ANYWARP_INLINE Pair product(T a, T b) {
    T wideA = Format<T>::kSplitter * a, highA = wideA - (wideA - a), lowA = a - highA;
    T wideB = Format<T>::kSplitter * b, highB = wideB - (wideB - b), lowB = b - highB;
    return {a * b, highA * highB - a * b + highA * lowB + lowA * highB + lowA * lowB};
  }

  // Boldo and Melquiond's: the low parts are summed with rounding to odd.
  static ANYWARP_INLINE T multiplyAdd(T a, T b, T c) {
    Scaled x = split(a), y = split(b), z = split(c);
    int exponent = x.exponent + y.exponent, apart = z.exponent - exponent;
    bool hasAddend = isOrdinary(c);
    constexpr int kFar = 2 * kDigits + 8;
    T addend = z.fraction *
               power(__builtin_elementwise_min(__builtin_elementwise_max(apart, -kFar), kFar));
    Pair whole = product(x.fraction, y.fraction), high = sum(hasAddend ? addend : 0, whole.rounded);
    Pair low = sum(high.rest, whole.rest);
    Bits odd = (bits(low.rounded) - ((bits(low.rounded) ^ bits(low.rest)) >= kSign)) | 1;
    Pair total = sum(high.rounded, low.rest == 0 ? low.rounded : number(odd));
    T result = total.rounded == 0 ? 0 : scale(total.rounded, total.rest, exponent);
    T plain = signOnly(a) * signOnly(b);
    bool hasProduct = isOrdinary(a) && isOrdinary(b), isFinite = (bits(c) & ~kSign) < kInfinity;
    bool leavesAddend = hasAddend && (hasProduct ? apart > kFar : plain == 0);
    return leavesAddend ? c : hasProduct && isFinite ? result : plain + signOnly(c);
  }
};

}  // namespace

#define ANYWARP_EXACT(T, suffix)                                                 \
  ANYWARP_LIBRARY ANYWARP_INLINE T __anywarp_exact_fdiv_##suffix(T a, T b) {     \
    return Exact<T>::divide(a, b);                                               \
  }                                                                              \
  ANYWARP_LIBRARY ANYWARP_INLINE T __anywarp_exact_sqrt_##suffix(T x) {          \
    return Exact<T>::root(x);                                                    \
  }                                                                              \
  ANYWARP_LIBRARY ANYWARP_INLINE T __anywarp_exact_fma_##suffix(T a, T b, T c) { \
    return Exact<T>::multiplyAdd(a, b, c);                                       \
  }
ANYWARP_EXACT(float, f32)
ANYWARP_EXACT(double, f64)
