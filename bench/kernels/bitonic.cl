KERNEL bitonic(global const int* in, global int* out) {
  local int keys[512];
  INDEX t = get_local_id(0);
  keys[t] = in[get_group_id(0) * 512 + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int size = 2; size <= 512; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      INDEX partner = t ^ step;
      if (partner > t) {
        int own = keys[t], other = keys[partner];
        if ((own > other) == ((t & size) == 0)) keys[t] = other, keys[partner] = own;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_group_id(0) * 512 + t] = keys[t];
}
