// Checks that every way of writing a __constant__ variable reaches every kernel, in stream order.
#include <cstdio>

__constant__ int table[64] = {1, 2, 3, 4};
__constant__ int bank[16000];
__device__ const int *kept;

__global__ void first(int *out) { *out = table[0] + table[3] + table[threadIdx.x + 1]; }
__global__ void second(int *out, int i) { *out = 100 * table[i] + bank[15999]; }
__global__ void keep() { kept = table; }
__global__ void throughKept(int *out) { *out = kept[0] + (kept == table); }
__global__ void overwrite(int *address) { address[0] = 77; }

int main() {
  int *out, results[16], count = 0;
  cudaMalloc(&out, sizeof results);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  auto both = [&] {
    first<<<1, 1, 0, stream>>>(out + count++);
    second<<<1, 1, 0, stream>>>(out + count++, 0);
  };
  both();
  for (int value = 5; value < 7; value++) {
    cudaMemcpyToSymbolAsync(table, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
    cudaMemcpyToSymbolAsync(bank, &value, sizeof value, 4 * 15999, cudaMemcpyHostToDevice, stream);
    both();
  }
  keep<<<1, 1, 0, stream>>>();
  throughKept<<<1, 1, 0, stream>>>(out + count++);
  int *address;
  cudaGetSymbolAddress((void **)&address, table);
  cudaMemsetAsync(address + 1, 0, 3 * sizeof(int), stream);
  both();
  cudaStreamSynchronize(stream);
  overwrite<<<1, 1>>>(address);
  cudaDeviceSynchronize();
  both();
  first<<<1, dim3(1, 2), 0, stream>>>(out + count++);
  cudaStreamSynchronize(stream);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; i++) printf("%d ", results[i]);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
