// Integer intrinsics.
#pragma once

ANYWARP_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
ANYWARP_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
ANYWARP_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
ANYWARP_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
ANYWARP_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
ANYWARP_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
ANYWARP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
ANYWARP_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

ANYWARP_ANYWHERE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
ANYWARP_ANYWHERE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
ANYWARP_ANYWHERE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

ANYWARP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (int byte = 0; byte < 4; byte++) {
    unsigned choice = selector >> 4 * byte;
    result |= ((choice & 4 ? high : low) >> 8 * (choice & 3) & 0xff) << 8 * byte;
  }
  return result;
}

ANYWARP_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
ANYWARP_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
ANYWARP_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
ANYWARP_DEVICE int __mul24(int a, int b) {
  return (unsigned)((int)((unsigned)a << 8) >> 8) * (unsigned)((int)((unsigned)b << 8) >> 8);
}
ANYWARP_DEVICE long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
ANYWARP_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}

ANYWARP_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return (a > b ? a - b : b - a) + sum;
}
ANYWARP_DEVICE unsigned __sad(int a, int b, unsigned sum) {
  return (a > b ? (unsigned)a - b : (unsigned)b - a) + sum;
}

ANYWARP_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
ANYWARP_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
ANYWARP_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
ANYWARP_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

ANYWARP_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
ANYWARP_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
ANYWARP_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
ANYWARP_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

// The position of the offset-th set bit, counting up (or down, if negative) from `base`.
ANYWARP_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if (mask >> bit & 1 && (offset -= step) == 0) return bit;
  return ~0u;
}

#define ANYWARP_DOT_PRODUCTS(Word, Bytes, Halves)                                          \
  ANYWARP_DEVICE Word __dp4a(Bytes a, Bytes b, Word sum) {                                 \
    return (unsigned)sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                  \
  }                                                                                        \
  ANYWARP_DEVICE Word __dp2a_lo(Halves a, Bytes b, Word sum) {                             \
    return (unsigned)sum + a.x * b.x + a.y * b.y;                                          \
  }                                                                                        \
  ANYWARP_DEVICE Word __dp2a_hi(Halves a, Bytes b, Word sum) {                             \
    return (unsigned)sum + a.x * b.z + a.y * b.w;                                          \
  }                                                                                        \
  ANYWARP_DEVICE Word __dp4a(Word a, Word b, Word sum) {                                   \
    return __dp4a(__builtin_bit_cast(Bytes, a), __builtin_bit_cast(Bytes, b), sum);        \
  }                                                                                        \
  ANYWARP_DEVICE Word __dp2a_lo(Word a, Word b, Word sum) {                                \
    return __dp2a_lo(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Bytes, b), sum);    \
  }                                                                                        \
  ANYWARP_DEVICE Word __dp2a_hi(Word a, Word b, Word sum) {                                \
    return __dp2a_hi(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Bytes, b), sum);    \
  }
ANYWARP_DOT_PRODUCTS(int, char4, short2)
ANYWARP_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef ANYWARP_DOT_PRODUCTS
