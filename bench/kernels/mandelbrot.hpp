// The twin of mandelbrot.cu.
void mandelbrot(sycl::handler& group, sycl::nd_range<2> space, int* counts, int limit, int n) {
  group.parallel_for(space, [=](sycl::nd_item<2> item) {
    int x = item.get_global_id(1);
    int y = item.get_global_id(0);
    if (x >= n || y >= n) return;
    float cr = -2.0f + 3.0f * x / n, ci = -1.5f + 3.0f * y / n;
    float zr = 0.0f, zi = 0.0f;
    int count = 0;
    while (count < limit && zr * zr + zi * zi <= 4.0f) {
      float next = zr * zr - zi * zi + cr;
      zi = 2.0f * zr * zi + ci;
      zr = next;
      count++;
    }
    counts[y * n + x] = count;
  });
}
