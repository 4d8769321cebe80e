// A sparse matrix in CSR form times a vector, one thread for each row.
__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0.0f;
  for (int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}
