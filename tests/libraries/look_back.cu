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

  cub::DeviceRadixSort::SortKeys(spare, bytes, in, out, count);
  cudaDeviceSynchronize();
  std::sort(in, in + count);
  if (!std::equal(out, out + count, in)) puts("the sort is wrong");
  return finish();
}
