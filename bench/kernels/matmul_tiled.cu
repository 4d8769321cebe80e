// The product of two square matrices through tiles in shared memory. n is a multiple of 16.
__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
  constexpr int kTile = 16;
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * kTile + y;
  int column = blockIdx.x * kTile + x;
  float sum = 0.0f;
  for (int start = 0; start < n; start += kTile) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}
