// An access that no thread reaches may have any address.
#include <cstdio>

__global__ void untaken(int* out, int* memory, long far, int never) {
  __shared__ int shared[32];
  int own[8], t = threadIdx.x, sum = 7;
  for (int i = 0; i < 8; i++) own[(i + t) % 8] = t;
  shared[t] = t;
  __syncthreads();
  if (never & 1) sum += memory[far];
  if (never & 2) sum += shared[far >> 12];
  if (never & 4) sum += own[far >> 12];
  if (never & 8) memory[far] = 1;
  if (never & 16) shared[far >> 12] = 1;
  if (never & 32) sum += atomicAdd(memory + far, 1);
  if (never & 64) sum += *(volatile int*)(memory + far);
  if (t < never) sum += memory[far + 1];
  for (int i = 0; i < out[32]; i++)
    if (i < never) sum += memory[far + i];
  out[t] = sum + shared[t] - own[t % 8];
}

int main() {
  int *out, found[33] = {};
  found[32] = 3;
  cudaMalloc(&out, sizeof found);
  cudaMemcpy(out, found, sizeof found, cudaMemcpyHostToDevice);
  untaken<<<1, 32>>>(out, out, 1l << 40, 0);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  for (int t = 0; t < 32; t++)
    if (found[t] != 7) return printf("thread %d has %d\n", t, found[t]);
  puts("ok");
}
