KERNEL reduction(global const float* in, global float* sums, int n) {
  local float partial[256];
  INDEX t = get_local_id(0);
  INDEX i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (INDEX step = get_local_size(0) / 2; step > 0; step >>= 1) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}
