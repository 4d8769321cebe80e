// Tensor-core products, as exchanges between lanes. The layout is that of PTX's mma: with
// g = lane / 4 and t = lane % 4, and with k counted in words,
//   a[i] is row g + 8 (i % 2) of A, at k = t + 4 (i / 2);
//   b[i] is column g of B, at k = t + 4 i;
//   c[i] is row g + 8 (i / 2) of C, in column 2 t + i % 2.
#include <anywarp/narrow/format.h>

#include "library.h"
#include "primitives.h"

namespace {

unsigned fromLane(unsigned value, unsigned lane) { return __anywarp_read_lane(~0u, value, lane); }

unsigned long fromLane(unsigned long value, unsigned lane) {
  unsigned low = fromLane(unsigned(value), lane);
  return (unsigned long)fromLane(unsigned(value >> 32), lane) << 32 | low;
}

// `accumulate` adds the products of one word of a row and one word of a column.
template <int Rows = 2, int Depth = 2, class Sum, class Word, class Accumulate>
[[gnu::always_inline]] inline void multiply(Sum* c, const Word* a, const Word* b,
                                            Accumulate accumulate) {
  unsigned g = __anywarp_lane() / 4, t = __anywarp_lane() % 4;
  Sum sums[2 * Rows] = {};
#pragma nounroll
  for (unsigned k = 0; k < 4; k++) {
#pragma unroll
    for (int half = 0; half < Depth; half++) {
      Word even = fromLane(b[half], 8 * t + k), odd = fromLane(b[half], 8 * t + 4 + k);
#pragma unroll
      for (int row = 0; row < Rows; row++) {
        Word left = fromLane(a[2 * half + row], 4 * g + k);
        sums[2 * row] = accumulate(left, even, sums[2 * row]);
        sums[2 * row + 1] = accumulate(left, odd, sums[2 * row + 1]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 2 * Rows; i++) c[i] += sums[i];
}

template <float (*widen)(unsigned short)>
float addPairs(unsigned a, unsigned b, float sum) {
  return __builtin_fmaf(widen(a >> 16), widen(b >> 16), __builtin_fmaf(widen(a), widen(b), sum));
}

template <class A, class B, int Bits>
unsigned addIntegers(unsigned a, unsigned b, unsigned sum) {
#pragma unroll
  for (int above = 0; above < 32; above += Bits)
    sum += (A(a << above) >> (32 - Bits)) * (B(b << above) >> (32 - Bits));
  return sum;
}

float truncated(unsigned bits) { return __builtin_bit_cast(float, bits & ~0x1fffu); }

}  // namespace

#define ANYWARP_PRODUCT(name, Sum, ...)                                                     \
  ANYWARP_LIBRARY void __anywarp_mma_##name(Sum* c, const unsigned* a, const unsigned* b) { \
    multiply(c, a, b, [](unsigned x, unsigned y, Sum sum) { return __VA_ARGS__; });         \
  }
#define ANYWARP_INTEGER_PRODUCTS(bits)                                             \
  ANYWARP_PRODUCT(ss##bits, unsigned, addIntegers<int, int, bits>(x, y, sum))      \
  ANYWARP_PRODUCT(su##bits, unsigned, addIntegers<int, unsigned, bits>(x, y, sum)) \
  ANYWARP_PRODUCT(us##bits, unsigned, addIntegers<unsigned, int, bits>(x, y, sum)) \
  ANYWARP_PRODUCT(uu##bits, unsigned, addIntegers<unsigned, unsigned, bits>(x, y, sum))
ANYWARP_PRODUCT(f16, float, addPairs<anywarp::narrow::HalfFormat::widen>(x, y, sum))
ANYWARP_PRODUCT(bf16, float, addPairs<anywarp::narrow::BfloatFormat::widen>(x, y, sum))
ANYWARP_PRODUCT(tf32, float, __builtin_fmaf(truncated(x), truncated(y), sum))
ANYWARP_PRODUCT(xor, unsigned, sum + __builtin_popcount(x ^ y))
ANYWARP_PRODUCT(and, unsigned, sum + __builtin_popcount(x & y))
ANYWARP_INTEGER_PRODUCTS(8)
ANYWARP_INTEGER_PRODUCTS(4)

// Doubles have one shape, 8 by 8 by 4.
ANYWARP_LIBRARY void __anywarp_mma_f64(double* c, const unsigned long* a, const unsigned long* b) {
  multiply<1, 1>(c, a, b, [](unsigned long x, unsigned long y, double sum) {
    return __builtin_fma(__builtin_bit_cast(double, x), __builtin_bit_cast(double, y), sum);
  });
}

// ldmatrix: eight lanes name the rows of each matrix, and each lane gets one word of it.
ANYWARP_LIBRARY unsigned __anywarp_load_matrix(const void* row, unsigned matrix) {
  unsigned address = fromLane(unsigned((unsigned long)row), 8 * matrix + __anywarp_lane() / 4);
  return static_cast<unsigned*>(__anywarp_shared_pointer(address))[__anywarp_lane() % 4];
}

ANYWARP_LIBRARY unsigned __anywarp_transpose_matrix(unsigned pair) {
  unsigned g = __anywarp_lane() / 4, t = __anywarp_lane() % 4, shift = g % 2 * 16;
  unsigned low = fromLane(pair, 8 * t + g / 2), high = fromLane(pair, 8 * t + 4 + g / 2);
  return (low >> shift & 0xffff) | high >> shift << 16;
}
