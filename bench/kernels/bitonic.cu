// A sorting network over each 512 keys, in shared memory.
__global__ void bitonic(const int* in, int* out) {
  __shared__ int keys[512];
  int t = threadIdx.x;
  keys[t] = in[blockIdx.x * 512 + t];
  __syncthreads();
  for (int size = 2; size <= 512; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      int partner = t ^ step;
      if (partner > t) {
        int own = keys[t], other = keys[partner];
        if ((own > other) == ((t & size) == 0)) keys[t] = other, keys[partner] = own;
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * 512 + t] = keys[t];
}
