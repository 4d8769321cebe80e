// Checks itself at more block shapes than a kernel has variants, and prints "ok".
#include <cstdio>
#include <vector>

__constant__ int factor = 3;
__managed__ int launches = 100;

__global__ void mirror(int* sums) {
  __shared__ int values[1024];
  int size = blockDim.x * blockDim.y * blockDim.z;
  int me = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  values[me] = factor * me + blockIdx.x;
  __syncthreads();
  sums[blockIdx.x * size + me] = values[size - 1 - me] + __popc(__activemask() & 1);
  if (me == 0 && blockIdx.x == 0) launches++;
}

int main() {
  const dim3 shapes[] = {{1},    {7},      {32},    {33},      {100},       {256},
                         {1024}, {16, 16}, {5, 13}, {3, 5, 7}, {1, 1, 64}, {8, 8, 16}};
  int* sums;
  cudaMalloc(&sums, 3 * 1024 * sizeof(int));
  for (dim3 shape : shapes) {
    int size = shape.x * shape.y * shape.z;
    std::vector<int> got(3 * size);
    mirror<<<3, shape>>>(sums);
    cudaError_t status = cudaGetLastError();
    if (!status) status = cudaMemcpy(got.data(), sums, got.size() * 4, cudaMemcpyDeviceToHost);
    if (status) return printf("%s\n", cudaGetErrorName(status)), 1;
    for (int i = 0; i < 3 * size; i++)
      if (got[i] != 3 * (size - 1 - i % size) + i / size + 1)
        return printf("wrong at %d of %ux%ux%u\n", i, shape.x, shape.y, shape.z), 1;
  }
  puts(launches == 112 ? "ok" : "wrong count");
}
