// The group of any kind, the block and the grid.
#pragma once

#include <type_traits>

// One thread of each member calls these, and they return once all have.
extern "C" {
__device__ void __anywarp_meet_blocks(unsigned* counter, unsigned member, unsigned members);
__device__ void __anywarp_meet_warps(unsigned* counter, unsigned member, unsigned members);
}

namespace cooperative_groups::__v1 {
namespace detail {

__device__ inline unsigned blockThreads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline unsigned long long gridBlocks() {
  return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
}
__device__ inline unsigned long long rankOfBlock() {
  return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__device__ inline unsigned lanesBelow(unsigned lane) { return (1u << lane) - 1; }

__device__ inline void syncGrid() {
  __syncthreads();
  if (rankInBlock() == 0) {
    unsigned* counter = __anywarp_grid_counter();
    if (!counter)
      __anywarp_assert_failed("the kernel was launched with cudaLaunchCooperativeKernel",
                              "cooperative_groups.h", __LINE__, "grid_group::sync");
    __anywarp_meet_blocks(counter, rankOfBlock(), gridBlocks());
  }
  __syncthreads();
}

// What tiles of several warps communicate through.
struct WarpBoard {
  unsigned counters[32];
  unsigned words[32];
};

__device__ inline WarpBoard& warpBoard() {
  __shared__ WarpBoard board;
  return board;
}

__device__ inline void syncWarps(unsigned* counter, unsigned threads) {
  __syncwarp();
  if (__anywarp_lane() == 0)
    __anywarp_meet_warps(counter, rankInBlock() % threads / 32, threads / 32);
  __syncwarp();
}

}  // namespace detail

class thread_group {
 public:
  __device__ unsigned long long num_threads() const {
    return kind_ == Kind::Grid ? detail::gridBlocks() * detail::blockThreads() : threads_;
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    return kind_ == Kind::Grid ? detail::rankOfBlock() * detail::blockThreads() + rank_ : rank_;
  }
  __device__ void sync() const {
    if (kind_ == Kind::Lanes) __syncwarp(lanes_);
    if (kind_ == Kind::Warps) detail::syncWarps(counter_, threads_);
    if (kind_ == Kind::Block) __syncthreads();
    if (kind_ == Kind::Grid) detail::syncGrid();
  }

 protected:
  enum class Kind { Lanes, Warps, Block, Grid };

  __device__ thread_group(Kind kind, unsigned threads, unsigned rank, unsigned lanes = ~0u)
      : kind_(kind), threads_(threads), rank_(rank), lanes_(lanes) {}

  Kind kind_;
  unsigned threads_, rank_;
  unsigned lanes_;  // The members that share this thread's warp.
  unsigned metaRank_ = 0, metaSize_ = 1;
  unsigned* counter_ = nullptr;

  friend class coalesced_group;
};

// Compute capability 8.0 needs no memory from the program for large tiles.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __device__ static void sync() { __syncthreads(); }
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { sync(); }
  __device__ static unsigned num_threads() { return detail::blockThreads(); }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static unsigned thread_rank() { return detail::rankInBlock(); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 group_dim() { return dim_threads(); }

 private:
  __device__ thread_block() : thread_group(Kind::Block, size(), thread_rank()) {}
  friend __device__ thread_block this_thread_block();
};

__device__ inline thread_block this_thread_block() { return thread_block(); }

template <unsigned MaxBlockSize>
__device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return this_thread_block();
}

class grid_group : public thread_group {
 public:
  struct arrival_token {};

  __device__ bool is_valid() const { return __anywarp_grid_counter() != nullptr; }
  __device__ void sync() const { detail::syncGrid(); }
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { sync(); }
  __device__ static unsigned long long num_blocks() { return detail::gridBlocks(); }
  __device__ static unsigned long long block_rank() { return detail::rankOfBlock(); }
  __device__ static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long size() { return num_threads(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }

 private:
  __device__ grid_group()
      : thread_group(Kind::Grid, thread_block::size(), thread_block::thread_rank()) {}
  friend __device__ grid_group this_grid();
};

__device__ inline grid_group this_grid() { return grid_group(); }

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}

template <class Group>
__device__ void synchronize(const Group& group) {
  group.sync();
}

template <class Group>
__device__ auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
__device__ auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function,
                                     Arguments&&... arguments) {
  std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups::__v1
