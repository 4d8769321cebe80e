// Escape times over [-2, 1] x [-1.5, 1.5]: neighbouring threads leave the loop at different times.
__global__ void mandelbrot(int* counts, int limit, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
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
