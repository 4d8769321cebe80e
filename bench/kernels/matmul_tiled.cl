#define TILE 16

KERNEL matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
  local float tileA[TILE][TILE], tileB[TILE][TILE];
  INDEX x = get_local_id(0), y = get_local_id(1);
  INDEX row = get_global_id(1);
  INDEX column = get_global_id(0);
  float sum = 0.0f;
  for (INDEX start = 0; start < n; start += TILE) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (INDEX k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
