// OpenCL C's integer functions, conversions, and choices among elements.
#pragma once

#include <anywarp/opencl/reals.h>

namespace anywarp::opencl {

template <Integer T>
auto widened(T x) {
  if constexpr (sizeof(T) == 8 && __is_signed(T))
    return __int128(x);
  else if constexpr (sizeof(T) == 8)
    return (unsigned __int128)x;
  else if constexpr (__is_signed(T))
    return long(x);
  else
    return ulong(x);
}

template <Integer To, Integer From>
To saturated(From x) {
  if (x < 0) return __is_signed(To) && x >= long(kLeast<To>) ? To(x) : kLeast<To>;
  return Unsigned<From>(x) > Unsigned<To>(kMost<To>) ? kMost<To> : To(x);
}

// clang-format off
template <Integer T> T min(T x, T y) { return x < y ? x : y; }
template <Integer T> T max(T x, T y) { return x > y ? x : y; }
template <Integer T> T clamp(T x, T low, T high) { return min(max(x, low), high); }
template <Integer T> T abs_diff(T x, T y) { return Unsigned<T>(max(x, y)) - Unsigned<T>(min(x, y)); }
template <Integer T> T abs(T x) { return abs_diff(x, T(0)); }
template <Integer T> T add_sat(T x, T y) { return __builtin_elementwise_add_sat(Vector<T, 1>(x), Vector<T, 1>(y))[0]; }
template <Integer T> T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(Vector<T, 1>(x), Vector<T, 1>(y))[0]; }
template <Integer T> T hadd(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }
template <Integer T> T rhadd(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }
template <Integer T> T mul_hi(T x, T y) { return widened(x) * y >> 8 * sizeof(T); }
template <Integer T> T mad_hi(T x, T y, T z) { return mul_hi(x, y) + z; }
template <Integer T> T mad_sat(T x, T y, T z) { return saturated<T>(widened(x) * y + z); }
template <Integer T> T mul24(T x, T y) { return x * y; }
template <Integer T> T mad24(T x, T y, T z) { return x * y + z; }
template <Integer T> T clz(T x) { return __builtin_clzg(Unsigned<T>(x), int(8 * sizeof(T))); }
template <Integer T> T ctz(T x) { return __builtin_ctzg(Unsigned<T>(x), int(8 * sizeof(T))); }
template <Integer T> T popcount(T x) { return __builtin_popcountg(Unsigned<T>(x)); }
template <Integer T> ulong upsample(T high, Unsigned<T> low) { return ulong(high) << 8 * sizeof(T) | low; }
// clang-format on

template <Integer T>
T rotate(T x, T by) {
  const int last = 8 * sizeof(T) - 1;
  return Unsigned<T>(x) << (by & last) | Unsigned<T>(x) >> (-by & last);
}

template <class T>
T bitselect(T x, T y, T mask) {
  using Bits = unsigned _BitInt(8 * sizeof(T));
  Bits chosen = __builtin_bit_cast(Bits, mask);
  Bits bits = (__builtin_bit_cast(Bits, x) & ~chosen) | (__builtin_bit_cast(Bits, y) & chosen);
  return __builtin_bit_cast(T, bits);
}

// In a vector, the top bit of each element counts.
template <class V, class Choice>
V select(V x, V y, Choice choice) {
  auto pick = [](auto no, auto yes, auto by) {
    return (kCountOf<V> == 1 ? by : by >> (8 * sizeof by - 1)) ? yes : no;
  };
  return forEachElement<V>(pick, x, y, choice);
}

template <class V>
bool any(V x) {
  bool found = false;
  for (int i = 0; i < kCountOf<V>; i++) found |= element(x, i) < 0;
  return found;
}
template <class V>
bool all(V x) {
  return !any<V>(~x);
}

template <class V, class Mask>
auto shuffle2(V x, V y, Mask mask) {
  auto pick = [=](ulong at) { return element(at & kCountOf<V> ? y : x, at % kCountOf<V>); };
  return forEachElement<Vector<Element<V>, kCountOf<Mask>>>(pick, mask);
}
template <class V, class Mask>
auto shuffle(V x, Mask mask) {
  return shuffle2(x, x, mask);
}

enum Rounding { usual, rte, rtz, rtp, rtn };

template <Real T>
T stepped(T x, int by) {
  using Bits = _BitInt(8 * sizeof(T));
  return __builtin_bit_cast(T, Bits(__builtin_bit_cast(Bits, x) + by));
}

// The sign of `rounded - x`, exactly.
template <Real To, class From>
int excess(To rounded, From x) {
  if constexpr (Real<From>) {
    return (From(rounded) > x) - (From(rounded) < x);
  } else {
    if (isinf(rounded)) return rounded > 0 ? 1 : -1;
    if (float(rounded) >= 2 * float(kMost<From> / 2 + 1) && rounded / 2 >= kMost<From> / 2 + 1)
      return 1;
    return (From(rounded) > x) - (From(rounded) < x);
  }
}

template <class To, bool kSaturates, Rounding kMode, class From>
To convert(From x) {
  if constexpr (Real<To>) {
    To nearest = To(x);
    if (kMode == usual || kMode == rte || (Real<From> && sizeof(To) >= sizeof(From)))
      return nearest;
    int over = excess(nearest, x), outward = signbit(nearest) ? -1 : 1;
    int wanted = kMode == rtp ? 1 : kMode == rtn ? -1 : -outward;
    return over == -wanted ? stepped(nearest, wanted * outward) : nearest;
  } else if constexpr (Integer<From>) {
    return kSaturates ? saturated<To>(x) : To(x);
  } else {
    auto whole = 1.f * (kMode == rte   ? rint(x)
                        : kMode == rtp ? ceil(x)
                        : kMode == rtn ? floor(x)
                                       : x);
    if (kSaturates && isnan(x)) return 0;
    if (kSaturates && sizeof(To) < 4)
      return To(clamp<decltype(whole)>(whole, kLeast<To>, kMost<To>));
    // A cast saturates on a device.
    return To(whole);
  }
}

}  // namespace anywarp::opencl
