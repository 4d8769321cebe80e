// Conversions to and from floating-point formats narrower than float, for any C++11 compiler.
// Tests are made on bits, so that they hold under a host's -ffast-math.
#pragma once

#include <anywarp/qualifiers.h>

#if __STDC_HOSTED__
#include <type_traits>
#endif

#define ANYWARP_MEMBER __forceinline__ __host__ __device__

namespace anywarp {
namespace narrow {

template <class To, class From>
ANYWARP_ANYWHERE To bitCast(From from) {
  To to;
  __builtin_memcpy((void*)&to, &from, sizeof to);
  return to;
}

ANYWARP_ANYWHERE bool isNan(float x) { return bitCast<unsigned>(x) << 1 > 0xff000000u; }
ANYWARP_ANYWHERE float powerOfTwo(int exponent) { return bitCast<float>((exponent + 127) << 23); }

// A float that every narrower format rounds as it would round x: if inexact, its last bit is set.
ANYWARP_ANYWHERE float standIn(float x) { return x; }
ANYWARP_ANYWHERE float standIn(double x) {
  float nearest = (float)x;
  double size = __builtin_fabs(x), rounded = __builtin_fabsf(nearest);
  return bitCast<float>((bitCast<unsigned>(nearest) - (rounded > size)) | (rounded != size));
}
template <class Integer>
ANYWARP_ANYWHERE float standIn(Integer x) {
  if (sizeof x < 4) return (float)x;
  const int exactBits = sizeof x > 4 ? 53 : 24, lost = (8 * sizeof x - exactBits) & 15;
  const Integer low = (Integer)((1 << lost) - 1);
  long long top = (long long)x >> exactBits;
  bool isExact = (top == 0) | ((top == -1) & (x <= 0));
  x = isExact ? x : (x | ((x & low) + low)) & ~low;
  return sizeof x > 4 ? standIn((double)x) : (float)x;
}

// Truncates and saturates. NaN becomes zero, or the top bit alone in a 64-bit integer.
template <class Integer>
ANYWARP_ANYWHERE Integer toInteger(float x) {
  const bool isSigned = Integer(-1) < Integer(1);
  const int width = 8 * sizeof(Integer) - isSigned;
  const Integer most = (Integer)(~0ull >> (64 - width)), least = (Integer)~most;
#ifdef __CUDA_ARCH__
  // Here a cast does all that, but for the types that it converts through int.
  if (sizeof(Integer) >= 4) return (Integer)x;
#endif
  if (isNan(x)) return (Integer)(sizeof(Integer) == 8 ? 1ull << 63 : 0);
  return x >= powerOfTwo(width) ? most : x <= (float)least ? least : (Integer)x;
}

enum Rounding { rn, rz, ru, rd };

template <int kExponentBits, int kFractionBits>
struct Format {
  static const int kBias = (1 << (kExponentBits - 1)) - 1, kLost = 23 - kFractionBits;
  static const int kSubnormalScale = kBias - 1 + kFractionBits;
  static const int kSignShift = 31 - kExponentBits - kFractionBits;
  static const unsigned kSign = 0x80000000u >> kSignShift, kNan = kSign - 1;
  static const unsigned kInfinity = ((1u << kExponentBits) - 1) << kFractionBits;
  static const unsigned kRebias = (127 - kBias) << 23;

  // The nearest magnitude, as if the exponent had no top.
  static ANYWARP_MEMBER unsigned roundSize(float x) {
    unsigned size = bitCast<unsigned>(x) & 0x7fffffff;
    if (kRebias && size < kRebias + (1 << 23)) {
      // The sum's last place is that of a subnormal.
      float shifter = powerOfTwo(23 - kSubnormalScale);
      return bitCast<unsigned>(bitCast<float>(size) + shifter) - bitCast<unsigned>(shifter);
    }
    return (size - kRebias + (1 << (kLost - 1)) - 1 + (size >> kLost & 1)) >> kLost;
  }

  // Whatever rounds past `limit` becomes `limit`.
  static ANYWARP_MEMBER unsigned encode(float x, unsigned limit = kInfinity) {
    unsigned size = roundSize(x), sign = bitCast<unsigned>(x) >> kSignShift & kSign;
    return isNan(x) ? +kNan : sign | (size < limit ? size : limit);
  }

  static ANYWARP_MEMBER float decodeFinite(unsigned bits) {
    unsigned size = bits & ~kSign, wide = (size << kLost) + kRebias;
    if (kRebias && size >> kFractionBits == 0)
      wide = bitCast<unsigned>((float)(int)size * powerOfTwo(-kSubnormalScale));
    return bitCast<float>((bits & kSign) << kSignShift | wide);
  }

  static ANYWARP_MEMBER float decode(unsigned bits) {
    if (!kRebias) return bitCast<float>(bits << kLost);
    if ((bits & ~kSign) < kInfinity) return decodeFinite(bits);
    unsigned infinity = (bits & kSign) << kSignShift | 0x7f800000;
    return bitCast<float>((bits & ~kSign) == kInfinity ? infinity : 0x7fffffff);
  }
};

// A 16-bit format, which device code converts by instruction.
template <int kExponentBits, class Native>
struct Format16 : Format<kExponentBits, 15 - kExponentBits> {
  typedef Format<kExponentBits, 15 - kExponentBits> Portable;
  // What arithmetic is done in. The host's float has bits enough that rounding twice is harmless.
  typedef Native Operand;

  static ANYWARP_MEMBER float widen(unsigned short bits) {
#ifdef __CUDA_ARCH__
    if (Portable::kRebias) return (float)bitCast<Native>(bits);
#endif
    return Portable::decode(bits);
  }

  static ANYWARP_MEMBER unsigned short round(float x, Rounding mode = rn) {
#ifdef __CUDA_ARCH__
    unsigned short nearest = bitCast<unsigned short>((Native)x);
#else
    unsigned short nearest = (unsigned short)Portable::encode(x);
#endif
    if (mode == rn || isNan(x)) return nearest;
    unsigned size = bitCast<unsigned>(x) << 1, rounded = bitCast<unsigned>(widen(nearest)) << 1;
    bool isOutward = mode == (nearest >> 15 ? rd : ru);
    return (unsigned short)(isOutward ? nearest + (rounded < size) : nearest - (rounded > size));
  }
};

#ifdef __CUDA_ARCH__
typedef Format16<5, _Float16> HalfFormat;
typedef Format16<8, __bf16> BfloatFormat;
#else
typedef Format16<5, float> HalfFormat;
typedef Format16<8, float> BfloatFormat;
#endif

}  // namespace narrow
}  // namespace anywarp

// The types that a narrow number converts to and from, apart from float.
#define ANYWARP_WIDE_INTEGERS(X) \
  X(short)                       \
  X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long) X(unsigned long long)
#define ANYWARP_INTEGERS(X) X(char) X(signed char) X(unsigned char) ANYWARP_WIDE_INTEGERS(X)
