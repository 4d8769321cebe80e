// The twin of spmv.cu.
void spmv(sycl::handler& group, sycl::nd_range<1> space, const int* starts, const int* columns,
          const float* values, const float* x, float* y, int rows) {
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int row = item.get_global_id(0);
    if (row >= rows) return;
    float sum = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
    y[row] = sum;
  });
}
