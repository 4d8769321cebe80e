// The twin of softmax.cu.
void softmax(sycl::handler& group, sycl::nd_range<1> space, const float* in, float* out, int rows,
             int columns) {
  group.parallel_for(space, [=](sycl::nd_item<1> item) {
    int row = item.get_global_id(0) / 32;
    int lane = item.get_local_id(0) % 32;
    if (row >= rows) return;
    const float* from = in + row * columns;
    float* to = out + row * columns;

    float largest = -INFINITY;
    for (int j = lane; j < columns; j += 32) largest = sycl::fmax(largest, from[j]);
    for (int offset = 16; offset > 0; offset >>= 1)
      largest =
          sycl::fmax(largest, sycl::permute_group_by_xor(item.get_sub_group(), largest, offset));

    float sum = 0.0f;
    for (int j = lane; j < columns; j += 32) sum += sycl::exp(from[j] - largest);
    for (int offset = 16; offset > 0; offset >>= 1)
      sum += sycl::permute_group_by_xor(item.get_sub_group(), sum, offset);

    for (int j = lane; j < columns; j += 32) to[j] = sycl::exp(from[j] - largest) / sum;
  });
}
