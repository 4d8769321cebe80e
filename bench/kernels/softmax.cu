// The softmax of each row of a matrix, one warp for each row.
__global__ void softmax(const float* in, float* out, int rows, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float largest = -INFINITY;
  for (int j = lane; j < columns; j += 32) largest = fmaxf(largest, in[j]);
  for (int offset = 16; offset > 0; offset >>= 1)
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));

  float sum = 0.0f;
  for (int j = lane; j < columns; j += 32) sum += expf(in[j] - largest);
  for (int offset = 16; offset > 0; offset >>= 1) sum += __shfl_xor_sync(0xffffffff, sum, offset);

  for (int j = lane; j < columns; j += 32) out[j] = expf(in[j] - largest) / sum;
}
