KERNEL laplace(global const double* in, global double* out, int n) {
  INDEX x = get_global_id(0);
  INDEX y = get_global_id(1);
  if (x >= n || y >= n) return;
  INDEX left = x == 0 ? n - 1 : x - 1, right = x == n - 1 ? 0 : x + 1;
  INDEX front = y == 0 ? n - 1 : y - 1, back = y == n - 1 ? 0 : y + 1;
  double below = in[((n - 1) * n + y) * n + x], here = in[y * n + x];
  for (int z = 0; z < n; z++) {
    double above = in[((z == n - 1 ? 0 : z + 1) * n + y) * n + x];
    double around = in[(z * n + y) * n + left] + in[(z * n + y) * n + right] +
                    in[(z * n + front) * n + x] + in[(z * n + back) * n + x];
    out[(z * n + y) * n + x] = around + below + above - 6 * here;
    below = here, here = above;
  }
}
