KERNEL transpose(global const float* in, global float* out, int n) {
  local float tile[32][33];
  INDEX tx = get_local_id(0), ty = get_local_id(1);
  INDEX x = get_group_id(0) * 32 + tx, y = get_group_id(1) * 32 + ty;
  for (INDEX j = 0; j < 32; j += 8)
    if (x < n && y + j < n) tile[ty + j][tx] = in[(y + j) * n + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * 32 + tx;
  y = get_group_id(0) * 32 + ty;
  for (INDEX j = 0; j < 32; j += 8)
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[tx][ty + j];
}
