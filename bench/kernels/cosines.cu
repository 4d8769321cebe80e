// The discrete cosine transform of an image, in blocks of 8 by 8 threads. n is a multiple of 8.
__global__ void cosines(const float* image, const float* basis, float* out, int n) {
  __shared__ float tile[8][8], half_done[8][8];
  int x = threadIdx.x, y = threadIdx.y;
  int at = (blockIdx.y * 8 + y) * n + blockIdx.x * 8 + x;
  tile[y][x] = image[at];
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += basis[k * 8 + y] * tile[k][x];
  half_done[y][x] = sum;
  __syncthreads();
  sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += half_done[y][k] * basis[k * 8 + x];
  out[at] = sum;
}
