// The twin of matmul_tiled.cu.
void matmul_tiled(sycl::handler& group, sycl::nd_range<2> space, const float* a, const float* b,
                  float* c, int n) {
  constexpr int kTile = 16;
  sycl::local_accessor<float, 2> tileA({kTile, kTile}, group), tileB({kTile, kTile}, group);
  group.parallel_for(space, [=](sycl::nd_item<2> item) {
    int x = item.get_local_id(1), y = item.get_local_id(0);
    int row = item.get_group(0) * kTile + y;
    int column = item.get_group(1) * kTile + x;
    float sum = 0.0f;
    for (int start = 0; start < n; start += kTile) {
      tileA[y][x] = a[row * n + start + x];
      tileB[y][x] = b[(start + y) * n + column];
      sycl::group_barrier(item.get_group());
      for (int k = 0; k < kTile; k++) sum += tileA[y][k] * tileB[k][x];
      sycl::group_barrier(item.get_group());
    }
    c[row * n + column] = sum;
  });
}
