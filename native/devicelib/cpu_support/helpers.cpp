// What LLVM's back ends call where a processor lacks an instruction. A process need not have a
// compiler's support library, or one new enough, so a kernel that needs these carries them.
#include "library.h"

namespace {

using Bits = unsigned long long;

// Rounds to nearest even, into a 16-bit format with that many bits of fraction.
template <int kFraction>
unsigned short narrow(double value) {
  constexpr int kTopExponent = (1 << (15 - kFraction)) - 1;
  constexpr unsigned kInfinity = kTopExponent << kFraction;
  Bits bits = __builtin_bit_cast(Bits, value), fraction = bits << 12 >> 12;
  unsigned sign = bits >> 48 & 0x8000;
  int shift = 52 - kFraction, exponent = int(bits >> 52 & 0x7ff) - 1023 + kTopExponent / 2;
  if (value != value) return sign | kInfinity | 1 << (kFraction - 1) | fraction >> shift;
  if (exponent >= kTopExponent) return sign | kInfinity;
  if (exponent < 1) shift += 1 - exponent, exponent = 1;
  if (shift > 53) return sign;
  Bits significand = fraction | 1ull << 52;
  Bits rounded = (significand + (1ull << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
  // The leading one, and any carry out of rounding, add to the exponent.
  return sign | (((exponent - 1) << kFraction) + rounded);
}

float widen(_Float16 value) {
  unsigned bits = __builtin_bit_cast(unsigned short, value);
  unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
  unsigned magnitude = (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
  if (exponent == 0) magnitude = __builtin_bit_cast(unsigned, fraction * 0x1p-24f);
  return __builtin_bit_cast(float, (bits & 0x8000) << 16 | magnitude);
}

template <class Real>
Real power(Real base, int exponent) {
  Real result = 1;
  for (unsigned left = exponent < 0 ? -unsigned(exponent) : exponent; left; left /= 2, base *= base)
    if (left & 1) result *= base;
  return exponent < 0 ? 1 / result : result;
}

// The caller has dealt with values that are out of range.
__int128 truncate(double value) {
  Bits bits = __builtin_bit_cast(Bits, value);
  int exponent = int(bits >> 52 & 0x7ff) - 1023;
  if (exponent < 0 || exponent > 127) return 0;
  unsigned __int128 top = bits << 11 | 1ull << 63, magnitude = top << 64 >> (127 - exponent);
  return bits >> 63 ? -magnitude : magnitude;
}

}  // namespace

ANYWARP_LIBRARY float __extendhfsf2(_Float16 x) { return widen(x); }
ANYWARP_LIBRARY double __extendhfdf2(_Float16 x) { return widen(x); }
ANYWARP_LIBRARY _Float16 __truncsfhf2(float x) {
  return __builtin_bit_cast(_Float16, narrow<10>(x));
}
ANYWARP_LIBRARY _Float16 __truncdfhf2(double x) {
  return __builtin_bit_cast(_Float16, narrow<10>(x));
}
ANYWARP_LIBRARY __bf16 __truncsfbf2(float x) { return __builtin_bit_cast(__bf16, narrow<7>(x)); }
ANYWARP_LIBRARY __bf16 __truncdfbf2(double x) { return __builtin_bit_cast(__bf16, narrow<7>(x)); }
ANYWARP_LIBRARY float __powisf2(float base, int exponent) { return power(base, exponent); }
ANYWARP_LIBRARY double __powidf2(double base, int exponent) { return power(base, exponent); }
ANYWARP_LIBRARY __int128 __fixsfti(float x) { return truncate(x); }
ANYWARP_LIBRARY __int128 __fixdfti(double x) { return truncate(x); }
ANYWARP_LIBRARY __int128 __fixunssfti(float x) { return truncate(x); }
ANYWARP_LIBRARY __int128 __fixunsdfti(double x) { return truncate(x); }
