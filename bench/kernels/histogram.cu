// Counts bytes in shared memory, then merges each block's counts. Blocks have 256 threads.
__global__ void histogram(const unsigned char* data, unsigned* bins, int n) {
  __shared__ unsigned counts[256];
  int t = threadIdx.x;
  counts[t] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[data[i]], 1u);
  __syncthreads();
  atomicAdd(&bins[t], counts[t]);
}
