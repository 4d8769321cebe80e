KERNEL dot_product(global const float* a, global const float* b, global float* sums, int n) {
  local float partial[256];
  INDEX t = get_local_id(0);
  float sum = 0.0f;
  for (INDEX i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  partial[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (INDEX step = get_local_size(0) / 2; step > 0; step >>= 1) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}
