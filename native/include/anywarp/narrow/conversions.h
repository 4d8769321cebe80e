// Part of family.h: conversions, and moving numbers in and out of pairs.

ANYWARP_ANYWHERE ANYWARP_ONE ANYWARP_FROM_BITS(unsigned short bits) { return ANYWARP_RAW{bits}; }
ANYWARP_ANYWHERE ANYWARP_ONE ANYWARP_NAME(__short_as_, )(short bits) {
  return ANYWARP_FROM_BITS(bits);
}
ANYWARP_ANYWHERE unsigned short ANYWARP_NAME(__, _as_ushort)(ANYWARP_ONE x) { return x.__x; }
ANYWARP_ANYWHERE short ANYWARP_NAME(__, _as_short)(ANYWARP_ONE x) { return x.__x; }

ANYWARP_ANYWHERE float ANYWARP_WIDEN(ANYWARP_ONE x) { return ANYWARP_FORMAT::widen(x.__x); }

#define ANYWARP_FROM(name, Source, mode)                                                           \
  ANYWARP_ANYWHERE ANYWARP_ONE name(Source x) {                                                    \
    return ANYWARP_RAW{ANYWARP_FORMAT::round(anywarp::narrow::standIn(x), anywarp::narrow::mode)}; \
  }
#define ANYWARP_TO(name, Integer, rounding)                                 \
  ANYWARP_ANYWHERE Integer name(ANYWARP_ONE x) {                            \
    return anywarp::narrow::toInteger<Integer>(rounding(ANYWARP_WIDEN(x))); \
  }
#define ANYWARP_BOTH_WAYS(word, Integer, mode, rounding)          \
  ANYWARP_FROM(ANYWARP_NAME(__##word##2, _##mode), Integer, mode) \
  ANYWARP_TO(ANYWARP_NAME(__, 2##word##_##mode), Integer, rounding)
#define ANYWARP_MODE(mode, rounding)                         \
  ANYWARP_FROM(ANYWARP_NAME(__float2, _##mode), float, mode) \
  ANYWARP_BOTH_WAYS(short, short, mode, rounding)            \
  ANYWARP_BOTH_WAYS(ushort, unsigned short, mode, rounding)  \
  ANYWARP_BOTH_WAYS(int, int, mode, rounding)                \
  ANYWARP_BOTH_WAYS(uint, unsigned, mode, rounding)          \
  ANYWARP_BOTH_WAYS(ll, long long, mode, rounding)           \
  ANYWARP_BOTH_WAYS(ull, unsigned long long, mode, rounding)
ANYWARP_MODE(rn, __builtin_rintf)
ANYWARP_MODE(rz, )
ANYWARP_MODE(ru, __builtin_ceilf)
ANYWARP_MODE(rd, __builtin_floorf)
ANYWARP_FROM(ANYWARP_ROUND, float, rn)
ANYWARP_FROM(ANYWARP_NAME(__double2, ), double, rn)
ANYWARP_TO(ANYWARP_NAME(__, 2char_rz), signed char, )
ANYWARP_TO(ANYWARP_NAME(__, 2uchar_rz), unsigned char, )
#undef ANYWARP_MODE
#undef ANYWARP_BOTH_WAYS
#undef ANYWARP_TO
#undef ANYWARP_FROM

ANYWARP_ANYWHERE float __low2float(ANYWARP_TWO pair) { return ANYWARP_WIDEN(pair.x); }
ANYWARP_ANYWHERE float __high2float(ANYWARP_TWO pair) { return ANYWARP_WIDEN(pair.y); }
ANYWARP_ANYWHERE float2 ANYWARP_NAME(__, 22float2)(ANYWARP_TWO pair) {
  return {__low2float(pair), __high2float(pair)};
}
ANYWARP_ANYWHERE ANYWARP_ONE ANYWARP_NAME(__low2, )(ANYWARP_TWO pair) { return pair.x; }
ANYWARP_ANYWHERE ANYWARP_ONE ANYWARP_NAME(__high2, )(ANYWARP_TWO pair) { return pair.y; }

#define ANYWARP_PAIR(name, low, high, ...) \
  ANYWARP_ANYWHERE ANYWARP_TWO name(__VA_ARGS__) { return {low, high}; }
ANYWARP_PAIR(ANYWARP_NAME(make_, 2), a, b, ANYWARP_ONE a, ANYWARP_ONE b)
ANYWARP_PAIR(ANYWARP_NAME(__halves2, 2), a, b, ANYWARP_ONE a, ANYWARP_ONE b)
ANYWARP_PAIR(ANYWARP_NAME(__floats2, 2_rn), ANYWARP_ROUND(a), ANYWARP_ROUND(b), float a, float b)
ANYWARP_PAIR(ANYWARP_NAME(__float2, 2_rn), ANYWARP_ROUND(a), ANYWARP_ROUND(a), float a)
ANYWARP_PAIR(ANYWARP_NAME(__float22, 2_rn), ANYWARP_ROUND(a.x), ANYWARP_ROUND(a.y), float2 a)
ANYWARP_PAIR(ANYWARP_NAME(__low2, 2), a.x, a.x, ANYWARP_TWO a)
ANYWARP_PAIR(ANYWARP_NAME(__high2, 2), a.y, a.y, ANYWARP_TWO a)
ANYWARP_PAIR(ANYWARP_NAME(__lows2, 2), a.x, b.x, ANYWARP_TWO a, ANYWARP_TWO b)
ANYWARP_PAIR(ANYWARP_NAME(__highs2, 2), a.y, b.y, ANYWARP_TWO a, ANYWARP_TWO b)
ANYWARP_PAIR(__lowhigh2highlow, a.y, a.x, ANYWARP_TWO a)
#undef ANYWARP_PAIR
