#include "planted.h"

struct Triple {
  int a, b, c;
};
__device__ int table[8];
__constant__ int weights[4];

__global__ void global(int* data, int* managed, int n) {
  int i = threadIdx.x;
  if (i <= n) data[i] = 1;                  // FINDS out-of-bounds: just past the end of a device
  if (i == 0) data[0] = data[i - 1];        // FINDS out-of-bounds: 4 bytes before the start
  if (i == 1) data[100000] = 1;             // FINDS out-of-bounds: 399960 bytes past the end
  if (i == 2) ((Triple*)data)[3] = {};      // FINDS out-of-bounds: write of 12 bytes
  if (i == 3) atomicAdd(&managed[n], 1);    // FINDS out-of-bounds: of a managed allocation
  if (i == 4) table[i + 4] = 1;             // FINDS out-of-bounds: the variable table (32 bytes)
  if (i == 4) managed[0] = weights[i];      // FINDS out-of-bounds: the variable weights
  if (i == 5) *(int*)(size_t)(n - 10) = 1;  // FINDS out-of-bounds: at address 0x0,
  [[maybe_unused]] int unused = data[n];    // FINDS out-of-bounds: read of 4 bytes
}

__device__ void fill(int* to, int count) {
  for (int i = 0; i <= count; i++) to[i] = i;  // FINDS out-of-bounds: private variable (16 bytes)
}

__device__ int sum(const int* from, int count) {
  return count < 0 ? 0 : from[count] + sum(from, count - 1);  // FINDS out-of-bounds: (12 bytes)
}

__global__ void nearby(int* out, int n) {
  __shared__ int first[32], second[32];
  extern __shared__ int dynamic[];
  int i = threadIdx.x;
  first[i + 1] = 1;  // FINDS out-of-bounds: just past the end of the shared variable first
  dynamic[i] = 1;    // FINDS out-of-bounds: the dynamic shared memory (124 bytes)
  int* either = n ? second : first;
  either[i - 1] = 1;                // FINDS out-of-bounds: before the start of the shared variable
  if (i == 0) first[128] = 1;       // FINDS out-of-bounds: shared variable first
  int four[4], three[3] = {}, one;
  fill(four, 4);
  four[4 + (n & 0)] = 1;            // FINDS out-of-bounds: just past the end of a private
  *(&one + 1) = 2;                  // FINDS out-of-bounds: private variable (4 bytes)
  out[i] = four[n] + sum(three, 3);
}

__global__ void stale(int* freed, int* host, char* bytes, int* out) {
  out[0] = freed[1];               // FINDS use-after-free: at byte 4 of a device allocation
  out[1] = *host;                  // FINDS host-memory: neither managed, pinned nor registered
  *(int*)(bytes + 2) = 1;          // FINDS misaligned: a multiple of 4
  *(float4*)(bytes + 8) = {};      // FINDS misaligned: a multiple of 16
  int* own = (int*)malloc(12);
  own[3] = 1;                      // FINDS out-of-bounds: (12 bytes)
  free(own);                       // WITH
  own[0] = 1;                      // FINDS use-after-free: freed
}

__global__ void unset(int* half, char* text, Triple* triples, int* out) {
  __shared__ int tile[32];
  int i = threadIdx.x;
  if (blockIdx.x == 0 || i != 7) tile[i] = i;
  __syncthreads();
  out[32 * blockIdx.x + i] = tile[31 - i];  // FINDS uninitialized: block [1,0,0], thread [24,0,0]
  if (blockIdx.x || i) return;
  out[0] = half[3];
  out[0] = half[4];  // FINDS uninitialized: at byte 16 of
  text[0] = 1;
  out[0] = text[0];
  out[0] = text[1];                // FINDS uninitialized: read of 1 byte
  triples[0] = triples[1];         // FINDS uninitialized: read of 12 bytes
  atomicAdd(&half[5], 1);          // FINDS uninitialized: atomic update
}

int main() {
  int *data, *freed, *half, *out = zeros(64), *managed = zeros(10), host = 0;
  char *bytes, *text;
  Triple* triples;
  cudaMalloc(&data, 40);
  cudaMalloc(&freed, 40);
  cudaMalloc(&half, 32);
  cudaMalloc(&bytes, 64);
  cudaMalloc(&triples, 24);
  cudaFree(freed);
  cudaMalloc(&text, 40);  // FINDS leak: 40 bytes in 1 allocation
  cudaMemset(half, 0, 16);
  global<<<1, 32>>>(data, managed, 10);
  nearby<<<1, 32, 124>>>(out, 1);
  stale<<<1, 1>>>(freed, &host, bytes, out);
  unset<<<2, 32>>>(half, text, triples, out);
  for (void* each : {data, half, out, managed, (int*)bytes, (int*)triples}) cudaFree(each);
}
