// Seven points in double precision. Each thread walks up one column of a periodic cube.
__global__ void laplace(const double* in, double* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int left = x == 0 ? n - 1 : x - 1, right = x == n - 1 ? 0 : x + 1;
  int front = y == 0 ? n - 1 : y - 1, back = y == n - 1 ? 0 : y + 1;
  double below = in[((n - 1) * n + y) * n + x], here = in[y * n + x];
  for (int z = 0; z < n; z++) {
    double above = in[((z == n - 1 ? 0 : z + 1) * n + y) * n + x];
    double around = in[(z * n + y) * n + left] + in[(z * n + y) * n + right] +
                    in[(z * n + front) * n + x] + in[(z * n + back) * n + x];
    out[(z * n + y) * n + x] = around + below + above - 6 * here;
    below = here, here = above;
  }
}
