// The twin of transpose.cu.
void transpose(sycl::handler& group, sycl::nd_range<2> space, const float* in, float* out, int n) {
  sycl::local_accessor<float, 2> tile({32, 33}, group);
  group.parallel_for(space, [=](sycl::nd_item<2> item) {
    int tx = item.get_local_id(1), ty = item.get_local_id(0);
    int x = item.get_group(1) * 32 + tx, y = item.get_group(0) * 32 + ty;
    for (int j = 0; j < 32; j += 8)
      if (x < n && y + j < n) tile[ty + j][tx] = in[(y + j) * n + x];
    sycl::group_barrier(item.get_group());
    x = item.get_group(0) * 32 + tx;
    y = item.get_group(1) * 32 + ty;
    for (int j = 0; j < 32; j += 8)
      if (x < n && y + j < n) out[(y + j) * n + x] = tile[tx][ty + j];
  });
}
