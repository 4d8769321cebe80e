// The STREAM triad: bound by memory bandwidth.
__global__ void triad(const float* b, const float* c, float* a, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + scale * c[i];
}
