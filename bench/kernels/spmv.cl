KERNEL spmv(global const int* starts, global const int* columns, global const float* values,
            global const float* x, global float* y, int rows) {
  INDEX row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0.0f;
  for (INDEX j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}
