// Groups made of any lanes of one warp. No exchange here sits under a condition that differs
// between lanes, since that would keep a kernel from being vectorised.
#pragma once

#include <anywarp/groups/blocks.h>

namespace cooperative_groups::__v1 {

class coalesced_group : public thread_group {
 public:
  __device__ unsigned num_threads() const { return threads_; }
  __device__ unsigned size() const { return threads_; }
  __device__ unsigned thread_rank() const { return rank_; }
  __device__ unsigned meta_group_rank() const { return metaRank_; }
  __device__ unsigned meta_group_size() const { return metaSize_; }
  __device__ void sync() const { __syncwarp(lanes_); }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    return anywarp::detail::shuffleWords<__anywarp_shuffle_index>(lanes_, value, laneOf(rank), 32);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, delta <= rank_ ? rank_ - delta : rank_);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, delta < threads_ - rank_ ? rank_ + delta : rank_);
  }

  __device__ int any(int vote) const { return __any_sync(lanes_, vote); }
  __device__ int all(int vote) const { return __all_sync(lanes_, vote); }
  __device__ unsigned ballot(int vote) const { return byRank(__ballot_sync(lanes_, vote)); }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return byRank(anywarp::detail::matchWords(lanes_, value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int& allSame) const {
    allSame = anywarp::detail::matchWords(lanes_, value) == lanes_;
    return allSame ? byRank(lanes_) : 0;
  }

 private:
  __device__ explicit coalesced_group(unsigned lanes, unsigned metaRank = 0, unsigned metaSize = 1)
      : thread_group(Kind::Lanes, __popc(lanes),
                     __popc(lanes & detail::lanesBelow(__anywarp_lane())), lanes) {
    metaRank_ = metaRank, metaSize_ = metaSize;
  }

  __device__ unsigned laneOf(unsigned rank) const {
    unsigned lane = 0;
#pragma unroll
    for (unsigned step = 16; step > 0; step /= 2)
      lane += unsigned(__popc(lanes_ & detail::lanesBelow(lane + step))) <= rank ? step : 0;
    return lane;
  }

  // Turns a bit for each lane into a bit for each member.
  __device__ unsigned byRank(unsigned bits) const {
    unsigned packed = 0;
    for (unsigned lane = 0; lane < 32; lane++)
      packed |= ((bits & lanes_) >> lane & 1) << __popc(lanes_ & detail::lanesBelow(lane));
    return packed;
  }

  __device__ static coalesced_group tileOf(const thread_group& parent, unsigned size) {
    if (size - 1 >= 32 || (size & (size - 1)) || parent.kind_ == Kind::Grid)
      __anywarp_assert_failed("the parent is not a grid, and the size is a power of two up to 32",
                              "cooperative_groups.h", __LINE__, "tiled_partition");
    coalesced_group warp(parent.lanes_);
    unsigned first = warp.rank_ & -size;
    unsigned end = first + min(size, parent.threads_ - (parent.rank_ & -size));
    unsigned lanes = warp.lanes_ & ~detail::lanesBelow(warp.laneOf(first)) &
                     (~0u >> (31 - warp.laneOf(end - 1)));
    return coalesced_group(lanes, parent.rank_ / size, (parent.threads_ + size - 1) / size);
  }

  template <class Label>
  __device__ coalesced_group withLabel(Label label) const {
    unsigned same = anywarp::detail::matchWords(lanes_, label), first = __ffs(same) - 1;
    unsigned leaders = __ballot_sync(lanes_, __anywarp_lane() == first);
    return coalesced_group(same, __popc(leaders & detail::lanesBelow(first)), __popc(leaders));
  }

  __device__ coalesced_group withVote(bool vote) const {
    unsigned ayes = __ballot_sync(lanes_, vote);
    bool isSplit = ayes != 0 && ayes != lanes_;
    return coalesced_group(vote ? ayes : lanes_ & ~ayes, isSplit && vote, 1 + isSplit);
  }

  template <unsigned, class>
  friend class thread_block_tile;
  friend __device__ coalesced_group coalesced_threads();
  friend __device__ coalesced_group tiled_partition(const thread_group&, unsigned);
  friend __device__ coalesced_group binary_partition(const coalesced_group&, bool);
  template <class Label>
  friend __device__ coalesced_group labeled_partition(const coalesced_group&, Label);
};

__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return coalesced_group::tileOf(parent, size);
}

__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool vote) {
  return parent.withVote(vote);
}

template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return parent.withLabel(label);
}

}  // namespace cooperative_groups::__v1
