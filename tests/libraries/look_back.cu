// Enough tiles that blocks on different cores wait for each other.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "../language/check.h"

int main() {
  const int count = 1000003;
  size_t bytes = 64 << 20;
  unsigned *in, *out;
  void* spare;
  cudaMallocManaged(&in, count * sizeof *in), cudaMallocManaged(&out, count * sizeof *out);
  cudaMalloc(&spare, bytes);
  std::vector<unsigned> expected(count);
  for (unsigned i = 0; i < count; i++) in[i] = i * i * 2654435761u;

  cub::DeviceScan::InclusiveSum(spare, bytes, in, out, count);
  cudaDeviceSynchronize();
  std::partial_sum(in, in + count, expected.begin());
  if (!std::equal(out, out + count, expected.begin())) puts("the scan is wrong");

  // A tile's status travels with a sum of 8 bytes in one access, which another core must see whole.
  auto *wideIn = (unsigned long long*)spare + (1 << 20), *wideOut = wideIn + count;
  std::vector<unsigned long long> wide(in, in + count), found(count);
  cudaMemcpy(wideIn, wide.data(), count * sizeof *wideIn, cudaMemcpyDefault);
  std::partial_sum(wide.begin(), wide.end(), wide.begin());
  for (int round = 0; round < 50; round++) {
    cub::DeviceScan::InclusiveSum(spare, bytes, wideIn, wideOut, count);
    cudaMemcpy(found.data(), wideOut, count * sizeof *wideOut, cudaMemcpyDefault);
    if (found != wide) puts("the wide scan is wrong");
  }

  cub::DeviceRadixSort::SortKeys(spare, bytes, in, out, count);
  cudaDeviceSynchronize();
  std::sort(in, in + count);
  if (!std::equal(out, out + count, in)) puts("the sort is wrong");
  return finish();
}
