// Which elements of a matrix each lane holds. The layouts are those of an NVIDIA GPU, on which
// programs rely although CUDA leaves them open.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

namespace detail {

template <class StoredAs, int Bits = 8 * sizeof(StoredAs)>
struct ElementOf {
  using Stored = StoredAs;
  static constexpr int bits = Bits, perStored = 8 * sizeof(Stored) / Bits;
};
template <class T>
struct Element : ElementOf<T> {};
template <>
struct Element<precision::tf32> : ElementOf<float> {};
template <>
struct Element<experimental::precision::u4> : ElementOf<unsigned, 4> {};
template <>
struct Element<experimental::precision::s4> : ElementOf<int, 4> {};
template <>
struct Element<experimental::precision::b1> : ElementOf<unsigned, 1> {};

struct Place {
  unsigned row, column;
};

// A product is made of tiles of 16 by 8, or is one of 8 by 8. The left factor gives a tile its
// rows and the right one its columns; for 8 by 32 those are B and A, transposed.
template <int M, int N>
struct Tiling {
  static constexpr bool isTransposed = M < N;
  static constexpr int rowGroups = M * N == 64 ? 1 : 2, tiles = rowGroups;
  static constexpr int leftTiles = M == N ? 1 : tiles, rightTiles = tiles / leftTiles;
};

template <class Use, int M, int N, int K, class T>
struct Shape : Tiling<M, N> {
  using Base = Tiling<M, N>;
  static constexpr int bits = Element<T>::bits;
  static_assert(bits == 64  ? M == 8 && N == 8 && K == 4
                : bits < 8  ? M == 8 && N == 8 && K * bits == 128
                : bits < 32 ? M * N == 256 && M >= 8 && N >= 8 && K == 16
                            : M == 16 && N == 16 && K == 8,
                "wmma has no fragment of this shape and type");

  static constexpr bool isA = std::is_same<Use, matrix_a>::value;
  static constexpr bool isLeft = isA != Base::isTransposed;
  static constexpr int perWord = bits == 64 ? 1 : 4 / sizeof(typename Element<T>::Stored);
  static constexpr int depth = K / Element<T>::perStored / perWord / 4;
  static constexpr int groups = isLeft ? Base::rowGroups : 1, wordsPerTile = groups * depth;
  static constexpr int distinct =
      perWord * wordsPerTile * (isLeft ? Base::leftTiles : Base::rightTiles);
  // A fragment of halves always has 16 elements, and repeats itself to fill them.
  static constexpr int stored = std::is_same<T, __half>::value ? 16 : distinct;

  __device__ static Place placeOf(int element) {
    unsigned word = element % distinct / perWord, within = word % wordsPerTile;
    unsigned outer = 8 * (word / wordsPerTile * groups + within % groups) + __anywarp_lane() / 4;
    unsigned k = (within / groups * 4 + __anywarp_lane() % 4) * perWord + element % perWord;
    return isA ? Place{outer, k} : Place{k, outer};
  }
};

template <int M, int N, int K, class T>
struct Shape<accumulator, M, N, K, T> : Tiling<M, N> {
  using Base = Tiling<M, N>;
  static constexpr int stored = M * N / 32;

  __device__ static Place placeOf(int element) {
    unsigned tile = element / 4;
    unsigned left = 16 * (tile % Base::leftTiles) + 8 * (element / 2 % 2) + __anywarp_lane() / 4;
    unsigned right = 8 * (tile % Base::rightTiles) + 2 * (__anywarp_lane() % 4) + element % 2;
    return Base::isTransposed ? Place{right, left} : Place{left, right};
  }
};

}  // namespace detail

template <class Use, int M, int N, int K, class T, class Layout = void>
struct alignas(4) alignas(typename detail::Element<T>::Stored) fragment {
  using element_type = T;
  using storage_element_type = typename detail::Element<T>::Stored;
  enum {
    num_storage_elements = detail::Shape<Use, M, N, K, T>::stored,
    num_elements = num_storage_elements * detail::Element<T>::perStored
  };

  storage_element_type x[num_storage_elements];
};

}  // namespace wmma
}  // namespace nvcuda
