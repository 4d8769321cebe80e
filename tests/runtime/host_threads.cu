// Many host threads make their first call together, then launch, copy, allocate and destroy.
#include <atomic>
#include <thread>
#include <vector>

#include "check.h"

const int kThreads = 16, kRounds = 60;
__device__ int launches;
std::atomic<int> wrong{0};

__global__ void rotate(int* values, int add) {
  extern __shared__ int cells[];
  int* own = values + blockIdx.x * blockDim.x;
  cells[threadIdx.x] = own[threadIdx.x];
  __syncthreads();
  own[threadIdx.x] = cells[(threadIdx.x + 1) % blockDim.x] + add;
  if (threadIdx.x == 0 && blockIdx.x == 0) atomicAdd(&launches, 1);
}

void work(int id) {
  int size = 32 << id % 2;
  for (int round = 0; round < kRounds; round++) {
    cudaStream_t stream = id % 4 == 0 ? cudaStreamPerThread : nullptr;
    if (id % 4 > 1) cudaStreamCreateWithFlags(&stream, id % 2);
    cudaEvent_t done;
    cudaEventCreate(&done);
    int *device, *host, count = 5 * size;
    cudaMalloc(&device, count * sizeof(int));
    cudaMallocHost(&host, count * sizeof(int));
    for (int i = 0; i < count; i++) host[i] = i + round;
    cudaMemcpyAsync(device, host, count * sizeof(int), cudaMemcpyHostToDevice, stream);
    rotate<<<5, size, size * sizeof(int), stream>>>(device, id);
    cudaMemcpyAsync(host, device, count * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaEventRecord(done, stream);
    if (id % 4 > 1) cudaStreamDestroy(stream);
    cudaEventSynchronize(done);
    for (int i = 0; i < count; i++)
      wrong += host[i] != i / size * size + (i + 1) % size + round + id;
    cudaEventDestroy(done);
    cudaFree(device);
    cudaFreeHost(host);
    // Each thread has a last error of its own.
    if (id % 3 == 0) cudaSetDevice(1000);
    wrong += cudaGetLastError() != (id % 3 == 0 ? cudaErrorInvalidDevice : cudaSuccess);
  }
}

// The runtime also serves constructors and destructors of static objects.
struct Static {
  int* values;
  Static() { OK(cudaMallocManaged(&values, 32 * sizeof(int))); }
  ~Static() { failures += cudaFree(values) != cudaSuccess, finish(); }
};

int main() {
  std::vector<std::thread> threads;
  for (int id = 0; id < kThreads; id++) threads.emplace_back(work, id);
  for (std::thread& thread : threads) thread.join();
  int launched;
  OK(cudaMemcpyFromSymbol(&launched, launches, sizeof launched));
  EQ(launched, kThreads * kRounds);
  EQ(wrong, 0);
  static Static last;
}
