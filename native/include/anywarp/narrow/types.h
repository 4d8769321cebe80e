// Part of family.h: the types.

struct __align__(2) ANYWARP_ONE {
  unsigned short __x;

  ANYWARP_ONE() = default;
  ANYWARP_MEMBER constexpr ANYWARP_ONE(const ANYWARP_RAW& raw) : __x(raw.x) {}
  ANYWARP_MEMBER operator ANYWARP_RAW() const { return {__x}; }
  ANYWARP_MEMBER operator ANYWARP_RAW() const volatile { return {__x}; }
  ANYWARP_MEMBER ANYWARP_ONE& operator=(const ANYWARP_RAW& raw) { return __x = raw.x, *this; }
  ANYWARP_MEMBER volatile ANYWARP_ONE& operator=(const volatile ANYWARP_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  ANYWARP_MEMBER volatile ANYWARP_ONE& operator=(const ANYWARP_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }

#if ANYWARP_CONVERTS
#define ANYWARP_FROM(Source)                                       \
  ANYWARP_MEMBER ANYWARP_ONE(Source x)                             \
      : __x(ANYWARP_FORMAT::round(anywarp::narrow::standIn(x))) {} \
  ANYWARP_MEMBER ANYWARP_ONE& operator=(Source x) { return __x = ANYWARP_ONE(x).__x, *this; }
#define ANYWARP_TO(Integer)                                                 \
  ANYWARP_MEMBER operator Integer() const {                                 \
    return anywarp::narrow::toInteger<Integer>(ANYWARP_FORMAT::widen(__x)); \
  }
  ANYWARP_FROM(float)
  ANYWARP_FROM(double)
  ANYWARP_WIDE_INTEGERS(ANYWARP_FROM)
  ANYWARP_INTEGERS(ANYWARP_TO)
#undef ANYWARP_FROM
#undef ANYWARP_TO
  ANYWARP_MEMBER operator float() const { return ANYWARP_FORMAT::widen(__x); }
  ANYWARP_MEMBER constexpr operator bool() const { return (__x & 0x7fff) != 0; }

  // From the other 16-bit type.
  template <class Other, class = decltype(anywarpWiden(*(Other*)0))>
  ANYWARP_MEMBER explicit ANYWARP_ONE(const Other& x)
      : __x(ANYWARP_FORMAT::round(anywarpWiden(x))) {}
#endif
};

template <class T, typename std::enable_if<std::is_same<T, ANYWARP_ONE>::value, int>::type = 0>
ANYWARP_MEMBER float anywarpWiden(T x) {
  return ANYWARP_FORMAT::widen(x.__x);
}

struct __align__(4) ANYWARP_TWO {
  ANYWARP_ONE x, y;

  ANYWARP_TWO() = default;
  ANYWARP_MEMBER constexpr ANYWARP_TWO(const ANYWARP_ONE& low, const ANYWARP_ONE& high)
      : x(low), y(high) {}
  ANYWARP_MEMBER ANYWARP_TWO(const ANYWARP_RAW2& raw)
      : x(ANYWARP_RAW{raw.x}), y(ANYWARP_RAW{raw.y}) {}
#ifdef __HIPCC__
  // On AMD's platform a number fills both halves.
  ANYWARP_MEMBER explicit ANYWARP_TWO(double both) : x(both), y(both) {}
#endif
  ANYWARP_MEMBER operator ANYWARP_RAW2() const { return {x.__x, y.__x}; }
};
