// The smallest useful CUDA program: y = a * x + y.
#include <cstdio>

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 10000;
  float *x, *y;
  if (cudaMallocManaged(&x, n * sizeof(float)) || cudaMallocManaged(&y, n * sizeof(float)))
    return 1;
  for (int i = 0; i < n; i++) x[i] = i, y[i] = 1;

  saxpy<<<(n + 255) / 256, 256>>>(2, x, y, n);
  cudaDeviceSynchronize();

  int right = 0;
  for (int i = 0; i < n; i++) right += y[i] == 2 * i + 1;
  printf("%d of %d elements are right\n", right, n);
  cudaFree(x);
  cudaFree(y);
  return right == n ? 0 : 1;
}
