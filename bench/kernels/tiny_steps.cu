// So little work that it is timed as one of a thousand queued launches.
__global__ void tiny_steps(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2.0f * in[i] + 1.0f;
}
