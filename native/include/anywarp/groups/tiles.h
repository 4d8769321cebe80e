// Tiles whose size is known at compile time: part of a warp, or several whole warps.
#pragma once

#include <anywarp/groups/lanes.h>

namespace cooperative_groups::__v1 {
namespace detail {

template <unsigned Size, bool SpansWarps = (Size > 32)>
class Tile : public thread_group {
 public:
  __device__ static unsigned thread_rank() { return __anywarp_lane() % Size; }
  __device__ static void sync() { __syncwarp(lanes()); }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    return anywarp::detail::shuffleWords<__anywarp_shuffle_index>(lanes(), value, rank, Size);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return anywarp::detail::shuffleWords<__anywarp_shuffle_up>(lanes(), value, delta, Size);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return anywarp::detail::shuffleWords<__anywarp_shuffle_down>(lanes(), value, delta, Size);
  }
  template <class T>
  __device__ T shfl_xor(T value, unsigned bits) const {
    return anywarp::detail::shuffleWords<__anywarp_shuffle_xor>(lanes(), value, bits, Size);
  }

  __device__ unsigned ballot(int vote) const { return byRank(__ballot_sync(lanes(), vote)); }
  __device__ int any(int vote) const { return ballot(vote) != 0; }
  __device__ int all(int vote) const { return !any(!vote); }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return byRank(anywarp::detail::matchWords(lanes(), value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int& allSame) const {
    unsigned same = match_any(value);
    allSame = same == ballot(1);
    return allSame ? same : 0;
  }

 protected:
  __device__ Tile() : thread_group(Kind::Lanes, Size, thread_rank(), lanes()) {}

 private:
  __device__ static unsigned firstLane() { return __anywarp_lane() & (32 - Size); }
  __device__ static unsigned lanes() { return ~0u >> (32 - Size) << firstLane(); }
  __device__ static unsigned byRank(unsigned bits) { return (bits & lanes()) >> firstLane(); }
};

template <unsigned Size>
class Tile<Size, true> : public thread_group {
 public:
  __device__ static unsigned thread_rank() { return rankInBlock() % Size; }
  __device__ void sync() const { syncWarps(counter_, Size); }

  // As on a GPU, every thread must name the same rank.
  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    return fromWarp(value, rank % 32, rank % Size / 32);
  }
  __device__ int any(int vote) const {
    return __any_sync(~0u, fromWarp(__any_sync(~0u, vote), 0, __anywarp_lane() % (Size / 32)));
  }
  __device__ int all(int vote) const { return !any(!vote); }

  // Each warp offers the value of one lane, and each thread takes that of the warp it names.
  template <class T>
  __device__ T fromWarp(T value, unsigned offeringLane, unsigned warp) const {
    unsigned* board = warpBoard().words + rankInBlock() / Size * (Size / 32);
    anywarp::detail::Words<T> words(value);
    for (unsigned& word : words.at) {
      if (__anywarp_lane() == offeringLane) board[thread_rank() / 32] = word;
      sync();
      word = board[warp];
      sync();
    }
    __builtin_memcpy(&value, words.at, sizeof value);
    return value;
  }

 protected:
  // The counters form a binary tree, so that each tile of each size has its own.
  __device__ Tile() : thread_group(Kind::Warps, Size, thread_rank()) {
    counter_ = warpBoard().counters + (1024 + rankInBlock()) / Size;
  }
};

}  // namespace detail

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  __device__ explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size, void>(parent.thread_rank(), parent.size()) {
    if (Size > 32 && std::is_same<Parent, thread_block>::value) {
      __syncthreads();
      if (detail::rankInBlock() < 32) detail::warpBoard().counters[detail::rankInBlock()] = 0;
      __syncthreads();
    }
  }
};

template <unsigned Size>
class thread_block_tile<Size, void> : public detail::Tile<Size> {
  static_assert(Size - 1 < 1024 && (Size & (Size - 1)) == 0,
                "a tile's size must be a power of two up to 1024");

 public:
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ unsigned meta_group_rank() const { return this->metaRank_; }
  __device__ unsigned meta_group_size() const { return this->metaSize_; }

  __device__ operator coalesced_group() const {
    static_assert(Size <= 32, "only a tile within one warp can be partitioned by value");
    return coalesced_group(this->lanes_, this->metaRank_, this->metaSize_);
  }

 protected:
  __device__ thread_block_tile(unsigned rankInParent, unsigned parentSize) {
    this->metaRank_ = rankInParent / Size;
    this->metaSize_ = (parentSize + Size - 1) / Size;
  }
};

template <unsigned Size>
__device__ thread_block_tile<Size, thread_block> tiled_partition(const thread_block& parent) {
  return thread_block_tile<Size, thread_block>(parent);
}

template <unsigned Size, unsigned ParentSize, class Grandparent>
__device__ auto tiled_partition(const thread_block_tile<ParentSize, Grandparent>& parent) {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>(parent);
}

__device__ inline thread_block_tile<1> this_thread() {
  return tiled_partition<1>(this_thread_block());
}

namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned CommunicationSize = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
}  // namespace experimental

}  // namespace cooperative_groups::__v1
