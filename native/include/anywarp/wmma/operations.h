// Loading, storing and multiplying fragments.
#pragma once

#include <anywarp/wmma/fragments.h>

namespace nvcuda {
namespace wmma {
namespace detail {

// Each adds the product of two tiles to c. The device library describes their layout.
#define ANYWARP_PRODUCT(name, Sum, Word, ...)                                            \
  extern "C" __device__ void __anywarp_mma_##name(Sum* c, const Word* a, const Word* b); \
  ANYWARP_DEVICE void multiplyTile(__VA_ARGS__*, Sum* c, const Word* a, const Word* b) { \
    __anywarp_mma_##name(c, a, b);                                                       \
  }
struct BitsInCommon;
ANYWARP_PRODUCT(f16, float, unsigned, __half)
ANYWARP_PRODUCT(bf16, float, unsigned, __nv_bfloat16)
ANYWARP_PRODUCT(tf32, float, unsigned, precision::tf32)
ANYWARP_PRODUCT(f64, double, unsigned long, double)
ANYWARP_PRODUCT(ss8, int, unsigned, signed char)
ANYWARP_PRODUCT(uu8, int, unsigned, unsigned char)
ANYWARP_PRODUCT(ss4, int, unsigned, experimental::precision::s4)
ANYWARP_PRODUCT(uu4, int, unsigned, experimental::precision::u4)
ANYWARP_PRODUCT(xor, int, unsigned, experimental::precision::b1)
ANYWARP_PRODUCT(and, int, unsigned, BitsInCommon)
#undef ANYWARP_PRODUCT

template <class Operation, class Left, class Right, class Sum>
ANYWARP_DEVICE void multiplyTiles(Sum* sums, const void* left, const void* right) {
  using Word = typename std::conditional<Left::bits == 64, unsigned long, unsigned>::type;
#pragma unroll
  for (int tile = 0; tile < Left::tiles; tile++) {
    Word a[4] = {}, b[2] = {};
    __builtin_memcpy(a, (const Word*)left + tile % Left::leftTiles * Left::wordsPerTile,
                     sizeof(Word) * Left::wordsPerTile);
    __builtin_memcpy(b, (const Word*)right + tile % Left::rightTiles * Right::wordsPerTile,
                     sizeof(Word) * Right::wordsPerTile);
    multiplyTile((Operation*)nullptr, sums + 4 * tile, a, b);
  }
}

template <class T>
ANYWARP_DEVICE T finite(T x, T most) {
  return x != x ? 0 : x < -most ? -most : x > most ? most : x;
}
ANYWARP_DEVICE void saturate(__half& d, float sum, float) { d = finite(sum, 65504.f); }
ANYWARP_DEVICE void saturate(float& d, float sum, float) { d = finite(sum, __FLT_MAX__); }
ANYWARP_DEVICE void saturate(double& d, double sum, double) { d = finite(sum, __DBL_MAX__); }
ANYWARP_DEVICE void saturate(int& d, int sum, int before) {
  d = __builtin_elementwise_add_sat(before, int(unsigned(sum) - before));
}

template <class Operation, int M, int N, int K, class T, class D, class C>
ANYWARP_DEVICE void multiply(D* d, const void* a, const void* b, const C* c, bool saturates) {
  using A = Shape<matrix_a, M, N, K, T>;
  using B = Shape<matrix_b, M, N, K, T>;
  using Sum = typename std::conditional<std::is_same<C, __half>::value, float, C>::type;
  Sum sums[4 * A::tiles] = {};
#pragma unroll
  for (int i = 0; i < M * N / 32; i++) sums[i] = c[i];
  multiplyTiles<Operation, typename std::conditional<A::isLeft, A, B>::type,
                typename std::conditional<A::isLeft, B, A>::type>(sums, A::isLeft ? a : b,
                                                                  A::isLeft ? b : a);
#pragma unroll
  for (int i = 0; i < M * N / 32; i++) {
    if (saturates) {
      saturate(d[i], sums[i], Sum(c[i]));
    } else {
      d[i] = sums[i];
    }
  }
}

template <class Shape>
ANYWARP_DEVICE size_t offsetOf(int element, unsigned stride, bool isRowMajor) {
  Place place = Shape::placeOf(element);
  return isRowMajor ? size_t(place.row) * stride + place.column
                    : size_t(place.column) * stride + place.row;
}

// Packed elements have no type of their own to point to.
template <class T>
using Source =
    typename std::conditional<Element<T>::perStored == 1, typename Element<T>::Stored, void>::type;

template <class T, class Stored, class Value>
ANYWARP_DEVICE Stored repeated(const Value& value, std::false_type /*isPacked*/) {
  return Stored(value);
}

template <class T, class Stored, class Value>
ANYWARP_DEVICE Stored repeated(const Value& value, std::true_type /*isPacked*/) {
  constexpr unsigned ones = (1 << Element<T>::bits) - 1;
  return (value & ones) * (~0u / ones);
}

}  // namespace detail

template <class Use, int M, int N, int K, class T, class Layout, class Value>
ANYWARP_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout>& to, const Value& value) {
  using Element = detail::Element<T>;
#pragma unroll
  for (auto& each : to.x)
    each = detail::repeated<T, typename Element::Stored>(
        value, std::integral_constant<bool, (Element::perStored > 1)>());
}

template <class Use, int M, int N, int K, class T, class Layout>
ANYWARP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& to,
                                     const detail::Source<T>* from, unsigned stride) {
  static_assert(!std::is_void<Layout>::value, "loading an accumulator needs a layout");
  using Element = detail::Element<T>;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < to.num_storage_elements; i++)
    to.x[i] = static_cast<const typename Element::Stored*>(
        from)[detail::offsetOf<detail::Shape<Use, M, N, K, T>>(
        i, stride / Element::perStored, std::is_same<Layout, row_major>::value)];
  __syncwarp();
}

template <int M, int N, int K, class T>
ANYWARP_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& to, const T* from,
                                     unsigned stride, layout_t layout) {
  using Shape = detail::Shape<accumulator, M, N, K, T>;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < to.num_elements; i++)
    to.x[i] = from[detail::offsetOf<Shape>(i, stride, layout == mem_row_major)];
  __syncwarp();
}

template <int M, int N, int K, class T>
ANYWARP_DEVICE void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& from,
                                      unsigned stride, layout_t layout) {
  using Shape = detail::Shape<accumulator, M, N, K, T>;
  __syncwarp();
#pragma unroll
  for (int i = 0; i < from.num_elements; i++)
    to[detail::offsetOf<Shape>(i, stride, layout == mem_row_major)] = from.x[i];
  __syncwarp();
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class D, class C>
ANYWARP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                             const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                             const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                             const fragment<accumulator, M, N, K, C>& c, bool saturates = false) {
  detail::multiply<T, M, N, K, T>(d.x, a.x, b.x, c.x, saturates);
}

ANYWARP_DEVICE void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  using Bit = experimental::precision::b1;
  if (operation == experimental::bmmaBitOpXOR) {
    detail::multiply<Bit, 8, 8, 128, Bit>(d.x, a.x, b.x, c.x, false);
  } else {
    detail::multiply<detail::BitsInCommon, 8, 8, 128, Bit>(d.x, a.x, b.x, c.x, false);
  }
}

// Rounds to 10 bits of fraction, with ties away from zero.
ANYWARP_DEVICE float __float_to_tf32(float x) {
  return __uint_as_float((__float_as_uint(x) + (__builtin_isfinite(x) ? 0x1000 : 0)) & ~0x1fff);
}

}  // namespace wmma
}  // namespace nvcuda
