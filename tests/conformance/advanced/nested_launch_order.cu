// flags: -rdc=true
// Checks recursive launches from the device, their order, device-side streams, copies and errors.
#include <cstdio>

__device__ int trail[64], steps, nodes, words[8], copies[8];

__global__ void note(int value) { trail[steps++] = value; }

__global__ void chain(int depth) {
  trail[steps++] = depth;
  if (depth < 3) {
    note<<<1, 1, 0, cudaStreamTailLaunch>>>(20 + depth);
    chain<<<1, 1>>>(depth + 1);
    note<<<1, 1>>>(10 + depth);
  }
}

struct Weights {
  char small;
  double large;
};

template <int Fan> __global__ void tree(bool counts, Weights weights, short depth) {
  if (counts) atomicAdd(&nodes, weights.small + int(weights.large));
  if (depth == 0) return;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  tree<Fan><<<1, Fan, 0, threadIdx.x ? stream : cudaStreamFireAndForget>>>(counts, weights, depth - 1);
  cudaStreamDestroy(stream);
}

__global__ void square() { words[threadIdx.x] = threadIdx.x * threadIdx.x; }

__global__ void transfers() {
  cudaStream_t first, second;
  cudaEvent_t squared;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&squared, cudaEventDisableTiming);
  square<<<1, 8, 0, first>>>();
  cudaEventRecord(squared, first);
  cudaStreamWaitEvent(second, squared, 0);
  cudaMemcpyAsync(copies, words, sizeof words, cudaMemcpyDeviceToDevice, second);
  cudaMemsetAsync(copies + 2, 0, 8, second);
  cudaEventDestroy(squared), cudaStreamDestroy(first), cudaStreamDestroy(second);
}

__global__ void errors() {
  printf("at first %d\n", (int)cudaGetLastError());
  note<<<1, 2000>>>(0);
  cudaError_t peeked = cudaPeekAtLastError(), taken = cudaGetLastError(), after = cudaGetLastError();
  printf("large block %d %d %d %s: %s\n", (int)peeked, (int)taken, (int)after, cudaGetErrorName(taken), cudaGetErrorString(taken));
  note<<<0, 1>>>(0);
  printf("empty grid %d\n", (int)cudaGetLastError());
  cudaStream_t stream;
  printf("blocking stream %d\n", (int)cudaStreamCreateWithFlags(&stream, 0));
  int *memory, device = -1, size = 0;
  printf("malloc %d", (int)cudaMalloc((void **)&memory, 64));
  printf(" free %d\n", (int)cudaFree(memory));
  cudaGetDevice(&device), cudaDeviceGetAttribute(&size, cudaDevAttrWarpSize, device);
  printf("device %d, warps of %d\n", device, size);
}

__global__ void report() {
  for (int i = 0; i < steps; i++) printf("%d ", trail[i]);
  printf("\nnodes %d\n", nodes);
  for (int value : copies) printf("%d ", value);
  printf("\n");
}

int main() {
  chain<<<1, 1>>>(0);
  tree<3><<<2, 2>>>(true, {1, 2.0}, 3);
  transfers<<<1, 1>>>();
  report<<<1, 1>>>();
  errors<<<1, 1>>>();
  printf("status %d\n", (int)cudaDeviceSynchronize());
  return 0;
}
