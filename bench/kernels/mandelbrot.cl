KERNEL mandelbrot(global int* counts, int limit, int n) {
  INDEX x = get_global_id(0);
  INDEX y = get_global_id(1);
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
}
