// Intrinsics on the bytes or the halves of a word, and the DPX minima and maxima.
#pragma once

// A word whose every lane is `result`, of the lanes x, y and z of the words a, b and c.
#define ANYWARP_EACH_LANE(Lane, a, b, c, result)                                        \
  unsigned word = 0;                                                                    \
  for (int at = 0; at < 32; at += 8 * sizeof(Lane)) {                                   \
    [[maybe_unused]] const int ones = (1 << 8 * sizeof(Lane)) - 1, most = ones / 2;     \
    [[maybe_unused]] int x = (Lane)(a >> at), y = (Lane)(b >> at), z = (Lane)(c >> at); \
    word |= (unsigned)((result) & ones) << at;                                          \
  }                                                                                     \
  return word;

#define ANYWARP_UNARY(name, Lane, result) \
  ANYWARP_DEVICE unsigned __v##name(unsigned a) { ANYWARP_EACH_LANE(Lane, a, 0, 0, result) }
#define ANYWARP_BINARY(name, Lane, result)                    \
  ANYWARP_DEVICE unsigned __v##name(unsigned a, unsigned b) { \
    ANYWARP_EACH_LANE(Lane, a, b, 0, result)                  \
  }
#define ANYWARP_COMPARISON(name, Lane, op)                       \
  ANYWARP_BINARY(set##name, Lane, x op y)                        \
  ANYWARP_DEVICE unsigned __vcmp##name(unsigned a, unsigned b) { \
    return __vset##name(a, b) * ((1u << 8 * sizeof(Lane)) - 1);  \
  }
#define ANYWARP_EITHER_SIGN(kind, Lane)                                       \
  ANYWARP_BINARY(max##kind, Lane, x > y ? x : y)                              \
  ANYWARP_BINARY(min##kind, Lane, x < y ? x : y)                              \
  ANYWARP_BINARY(absdiff##kind, Lane, x > y ? x - y : y - x)                  \
  ANYWARP_BINARY(avg##kind, Lane, (x + y + (x + y >= 0)) >> 1)                \
  ANYWARP_COMPARISON(gt##kind, Lane, >)                                       \
  ANYWARP_COMPARISON(ge##kind, Lane, >=)                                      \
  ANYWARP_COMPARISON(lt##kind, Lane, <)                                       \
  ANYWARP_COMPARISON(le##kind, Lane, <=)                                      \
  ANYWARP_DEVICE unsigned __vsad##kind(unsigned a, unsigned b) {              \
    unsigned gaps = __vabsdiff##kind(a, b);                                   \
    if (sizeof(Lane) == 1) gaps = (gaps & 0xff00ff) + (gaps >> 8 & 0xff00ff); \
    return (gaps & 0xffff) + (gaps >> 16);                                    \
  }
#define ANYWARP_PACKED(n, Signed, Unsigned)                      \
  ANYWARP_EITHER_SIGN(s##n, Signed)                              \
  ANYWARP_EITHER_SIGN(u##n, Unsigned)                            \
  ANYWARP_COMPARISON(eq##n, Unsigned, ==)                        \
  ANYWARP_COMPARISON(ne##n, Unsigned, !=)                        \
  ANYWARP_UNARY(abs##n, Signed, x < 0 ? -x : x)                  \
  ANYWARP_UNARY(absss##n, Signed, min(x < 0 ? -x : x, most))     \
  ANYWARP_UNARY(neg##n, Signed, -x)                              \
  ANYWARP_UNARY(negss##n, Signed, min(-x, most))                 \
  ANYWARP_BINARY(add##n, Unsigned, x + y)                        \
  ANYWARP_BINARY(addss##n, Signed, max(min(x + y, most), ~most)) \
  ANYWARP_BINARY(addus##n, Unsigned, min(x + y, ones))           \
  ANYWARP_BINARY(haddu##n, Unsigned, (x + y) >> 1)               \
  ANYWARP_BINARY(sub##n, Unsigned, x - y)                        \
  ANYWARP_BINARY(subss##n, Signed, max(min(x - y, most), ~most)) \
  ANYWARP_BINARY(subus##n, Unsigned, max(x - y, 0))
ANYWARP_PACKED(2, short, unsigned short)
ANYWARP_PACKED(4, signed char, unsigned char)
#undef ANYWARP_PACKED
#undef ANYWARP_EITHER_SIGN
#undef ANYWARP_COMPARISON
#undef ANYWARP_BINARY
#undef ANYWARP_UNARY

#define ANYWARP_DPX(pick, wins, sign, T, Lane)                                                     \
  ANYWARP_ANYWHERE T __vi##pick##3_##sign##32(T a, T b, T c) { return pick(pick(a, b), c); }       \
  ANYWARP_ANYWHERE T __viadd##pick##_##sign##32(T a, T b, T c) {                                   \
    return pick((T)((unsigned)a + b), c);                                                          \
  }                                                                                                \
  ANYWARP_ANYWHERE T __vib##pick##_##sign##32(T a, T b, bool* isFirst) {                           \
    return *isFirst = a wins b, pick(a, b);                                                        \
  }                                                                                                \
  ANYWARP_ANYWHERE unsigned __vi##pick##3_##sign##16x2(unsigned a, unsigned b, unsigned c){        \
      ANYWARP_EACH_LANE(Lane, a, b, c, pick(pick(x, y), z))} ANYWARP_ANYWHERE unsigned             \
      __viadd##pick##_##sign##16x2(unsigned a, unsigned b, unsigned c){                            \
          ANYWARP_EACH_LANE(Lane, a, b, c, pick((int)(Lane)(x + y), z))} ANYWARP_ANYWHERE unsigned \
          __vib##pick##_##sign##16x2(unsigned a, unsigned b, bool* high, bool* low) {              \
    *high = (Lane)(a >> 16) wins(Lane)(b >> 16), *low = (Lane)a wins(Lane) b;                      \
    return __vi##pick##3_##sign##16x2(a, b, b);                                                    \
  }
#define ANYWARP_RELU(pick, kind, T)                                 \
  ANYWARP_ANYWHERE T __vi##pick##3_##kind##_relu(T a, T b, T c) {   \
    return __vimax3_##kind(__vi##pick##3_##kind(a, b, c), 0, 0);    \
  }                                                                 \
  ANYWARP_ANYWHERE T __vi##pick##_##kind##_relu(T a, T b) {         \
    return __vi##pick##3_##kind##_relu(a, b, b);                    \
  }                                                                 \
  ANYWARP_ANYWHERE T __viadd##pick##_##kind##_relu(T a, T b, T c) { \
    return __vimax3_##kind(__viadd##pick##_##kind(a, b, c), 0, 0);  \
  }
#define ANYWARP_EXTREMES(pick, wins)                   \
  ANYWARP_DPX(pick, wins, s, int, short)               \
  ANYWARP_DPX(pick, wins, u, unsigned, unsigned short) \
  ANYWARP_RELU(pick, s32, int)                         \
  ANYWARP_RELU(pick, s16x2, unsigned)
ANYWARP_EXTREMES(max, >=)
ANYWARP_EXTREMES(min, <=)
#undef ANYWARP_EXTREMES
#undef ANYWARP_RELU
#undef ANYWARP_DPX
#undef ANYWARP_EACH_LANE
