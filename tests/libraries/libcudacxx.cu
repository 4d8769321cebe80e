#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/devices>
#include <cuda/pipeline>
#include <cuda/stream>

#include "../language/check.h"
namespace cg = cooperative_groups;

__device__ int numbers[256];
__device__ cuda::atomic<int, cuda::thread_scope_device> total;
__device__ cuda::std::atomic<short> flag;

__global__ void prepare() { numbers[threadIdx.x] = threadIdx.x; }

__global__ void throughBarrier() {
  __shared__ alignas(16) int staged[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  for (int first = 0; first < 256; first += 64) {
    cuda::memcpy_async(block, staged, numbers + first, cuda::aligned_size_t<16>(sizeof staged),
                       barrier);
    barrier.arrive_and_wait();
    CHECK(staged[63 - threadIdx.x] == first + 63 - threadIdx.x);
    barrier.wait(barrier.arrive());
  }
}

__global__ void throughPipeline() {
  __shared__ int staged[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int fetched = 0, used = 0; used < 4; used++) {
    for (; fetched < 4 && fetched < used + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % 2], numbers + 64 * fetched, 256, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    cg::reduce_update_async(cg::tiled_partition<32>(block), total,
                            staged[used % 2][63 - threadIdx.x], cg::plus<int>());
    pipeline.consumer_release();
  }
}

__global__ void waitForLastBlock() {
  if (blockIdx.x == gridDim.x - 1) flag.fetch_add(3, cuda::std::memory_order_release);
  flag.wait(0, cuda::std::memory_order_acquire);
  CHECK(flag.load() == 3 && total.load() == 255 * 128);
}

int main() {
  // These reach the runtime through cuGetProcAddress.
  cuda::stream stream(cuda::devices[0]);
  if (stream.device().attribute(cuda::device_attributes::warp_size) != 32) return 1;
  prepare<<<1, 256, 0, stream.get()>>>();
  stream.sync();
  throughBarrier<<<1, 64>>>();
  throughPipeline<<<1, 64>>>();
  waitForLastBlock<<<3, 1>>>();
  return finish();
}
