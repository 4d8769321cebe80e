// Checks a kernel's resources: opted-in shared memory, a deep stack, many block shapes, mapped and
// managed memory, and that a reset gives a fresh device.
#include <cstdio>
#include <cstdlib>

__device__ int launches = 10;

__global__ void wide(int *out, int count) {
  extern __shared__ int words[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) words[i] = i;
  __syncthreads();
  if (threadIdx.x == 0) *out = words[count - 1] + words[count / 2];
}

__device__ __noinline__ int deep(int n) {
  volatile int frame[8];
  frame[n & 7] = n;
  return n ? deep(n - 1) + frame[n & 7] : 0;
}

__global__ void recurse(int *out, int n) { *out = deep(n); }
__global__ void count(int *out) { atomicAdd_system(out, 1); }
__global__ void tally(int *out) { *out = ++launches; }

static void round(int *out) {
  auto show = [&](const char *what) {
    cudaError_t launched = cudaGetLastError(), ended = cudaDeviceSynchronize();
    printf("%s: %d %s %s\n", what, *out, cudaGetErrorName(launched), cudaGetErrorName(ended));
    *out = 0;
  };
  *out = 0;
  wide<<<1, 256, 60000>>>(out, 15000);
  show("shared, not opted in");
  cudaFuncSetAttribute(wide, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  wide<<<1, 256, 60000>>>(out, 15000);
  show("shared, opted in");
  cudaDeviceSetLimit(cudaLimitStackSize, 32768);
  recurse<<<1, 1>>>(out, 150);
  show("recursion");
  for (int threads = 1; threads <= 12; threads++) count<<<2, threads>>>(out);
  show("twelve shapes");
  tally<<<1, 1>>>(out);
  show("variable");
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  cudaMemAdvise(out, sizeof *out, cudaMemAdviseSetAccessedBy, {cudaMemLocationTypeDevice, 0});
  cudaMemPrefetchAsync(out, sizeof *out, {cudaMemLocationTypeDevice, 0}, 0, 0);
  cudaDeviceSynchronize();
  round(out);
  printf("reset: %s\n", cudaGetErrorName(cudaDeviceReset()));
  cudaHostAlloc(&out, sizeof *out, cudaHostAllocMapped);
  round(out);

  int *plain = (int *)calloc(100, sizeof(int)), *mapped;
  cudaHostRegister(plain + 3, 40, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, plain + 3, 0);
  count<<<3, 50>>>(mapped + 1);
  cudaDeviceSynchronize();
  printf("registered: %d %s\n", plain[4], cudaGetErrorName(cudaHostUnregister(plain + 3)));
}
