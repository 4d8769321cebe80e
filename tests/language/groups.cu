#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"
namespace cg = cooperative_groups;

__device__ int sumUpTo(int last) { return last * (last + 1) / 2; }

__device__ int sumThroughMemory(cg::thread_group group, int* slots, int value) {
  int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    slots[rank] = value;
    group.sync();
    if (rank < half) value += slots[rank + half];
    group.sync();
  }
  return value;
}

__global__ void groupsOfAnyKind() {
  __shared__ int slots[64];
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank(), total = sumThroughMemory(block, slots, t);
  CHECK(t != 0 || total == sumUpTo(63));
  cg::thread_group eight = cg::tiled_partition(cg::tiled_partition(block, 32), 8);
  total = sumThroughMemory(eight, slots + (t & ~7), t);
  CHECK(t % 8 != 0 || total == 8 * t + 28);
  auto four = cg::tiled_partition<4>(cg::tiled_partition<16>(block));
  cg::thread_block_tile<4> erased = four;
  CHECK(erased.meta_group_size() == 4 && erased.meta_group_rank() == t % 16 / 4);
  CHECK(four.match_any(t / 2) == 3 << (t & 2));
  CHECK(cg::this_thread().size() == 1 && !cg::this_grid().is_valid());
}

struct Span {
  short first, last;
  double weight;
};

__global__ void partitions() {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int t = threadIdx.x;
  cg::coalesced_group third = cg::labeled_partition(warp, t % 3);
  int size = t % 3 == 2 ? 10 : 11, rank = t / 3;
  CHECK(third.size() == size && third.thread_rank() == rank && third.meta_group_size() == 3);
  CHECK(third.shfl(t, 4) == 12 + t % 3);
  CHECK(third.shfl_down(t, 2) == (t + 6 < 32 ? t + 6 : t));
  CHECK(third.shfl_up(t, 1) == (t < 3 ? t : t - 3));
  CHECK(third.ballot(rank & 1) == 0x2aa);
  CHECK(cg::exclusive_scan(third, rank) == sumUpTo(rank - 1));
  auto join = [](Span a, Span b) { return Span{a.first, b.last, a.weight + b.weight}; };
  Span span = cg::inclusive_scan(third, Span{short(t), short(t), 0.5}, join);
  CHECK(span.first == t % 3 && span.last == t && span.weight == 0.5 * (rank + 1));
  auto quad = cg::tiled_partition(third, 4);
  CHECK(quad.size() == (rank < 8 ? 4 : size - 8) && quad.shfl(rank, 0) == (rank & ~3));
  auto side = cg::binary_partition(warp, t < 5);
  CHECK(cg::reduce(side, t, cg::less<int>()) == (t < 5 ? 0 : 5));
  CHECK(cg::invoke_one_broadcast(side, [&] { return t + 1; }) == (t < 5 ? 1 : 6));
}

__global__ void largeTiles() {
  auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  int t = threadIdx.x, first = t & ~127, rank = t - first;
  CHECK(tile.thread_rank() == rank && tile.meta_group_size() == 2);
  CHECK(cg::reduce(tile, double(t), cg::plus<double>()) == 128 * first + sumUpTo(127));
  CHECK(cg::exclusive_scan(tile, rank) == sumUpTo(rank - 1));
  CHECK(tile.shfl(t, 70) == first + 70 && tile.any(t == 200) == (first != 0));
  if (first) {
    auto half = cg::tiled_partition<64>(tile);
    CHECK(cg::reduce(half, t, cg::greater<int>()) == (t | 63));
  }
}

__device__ const char kText[] = "cooperative groups copy this text";

__global__ void copies() {
  __shared__ char text[sizeof kText];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, text, kText, sizeof kText);
  cg::wait(block);
  CHECK(text[32 - threadIdx.x] == kText[32 - threadIdx.x]);
}

__global__ void rounds(int* cells, int count) {
  cg::grid_group grid = cg::this_grid();
  CHECK(grid.is_valid());
  for (int round = 1; round <= count; round++) {
    cells[grid.thread_rank()] = round;
    grid.sync();
    CHECK(cells[grid.size() - 1 - grid.thread_rank()] == round);
    cg::sync(grid);
  }
}

int main() {
  groupsOfAnyKind<<<1, dim3(16, 4)>>>();
  partitions<<<1, 32>>>();
  largeTiles<<<2, 256>>>();
  copies<<<1, 8>>>();
  // Two launches of one kernel at once must not count each other's blocks.
  for (int blocks : {2, 3}) {
    int *cells, count = 10;
    cudaStream_t stream;
    cudaMalloc(&cells, blocks * 40 * sizeof(int));
    cudaStreamCreate(&stream);
    void* arguments[] = {&cells, &count};
    cudaLaunchCooperativeKernel((void*)rounds, blocks, 40, arguments, 0, stream);
  }
  return finish();
}
