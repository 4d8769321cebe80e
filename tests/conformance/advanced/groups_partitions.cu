// Checks the ranks and sizes that partitions of a warp report, and exchanges inside them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;

const int ROWS = 14;

__global__ void run(int *out) {
  int t = threadIdx.x, row = 0;
  auto put = [&](int value) { out[32 * row++ + t] = value; };
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto labelled = cg::labeled_partition(warp, (t * 5 + 2) % 3);
  put(labelled.meta_group_rank()), put(labelled.meta_group_size()), put(labelled.thread_rank());
  put(labelled.shfl_up(t, 2)), put(labelled.ballot(t & 4)), put(labelled.match_any(t / 8));
  auto side = cg::binary_partition(warp, t < 5), whole = cg::binary_partition(warp, t < 99);
  put(side.meta_group_rank() * 10 + side.meta_group_size());
  put(whole.meta_group_rank() * 10 + whole.meta_group_size());
  auto quad = cg::tiled_partition(labelled, 4);
  put(quad.size()), put(quad.meta_group_rank() * 10 + quad.meta_group_size());
  put(cg::exclusive_scan(side, t + 1, cg::greater<int>()));
  put(cg::inclusive_scan(labelled, t)), put(cg::reduce(labelled, t, cg::bit_xor<int>()));
  put(cg::tiled_partition<8>(warp).shfl(t, 11));
}

int main() {
  int *out;
  cudaMallocManaged(&out, ROWS * 32 * sizeof(int));
  run<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  for (int i = 0; i < ROWS * 32; i++) printf("%d%c", out[i], i % 32 == 31 ? '\n' : ' ');
  return 0;
}
