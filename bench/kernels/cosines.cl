KERNEL cosines(global const float* image, global const float* basis, global float* out, int n) {
  local float tile[8][8], half_done[8][8];
  INDEX x = get_local_id(0), y = get_local_id(1);
  INDEX at = (get_group_id(1) * 8 + y) * n + get_group_id(0) * 8 + x;
  tile[y][x] = image[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += basis[k * 8 + y] * tile[k][x];
  half_done[y][x] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += half_done[y][k] * basis[k * 8 + x];
  out[at] = sum;
}
