KERNEL triad(global const float* b, global const float* c, global float* a, float scale, int n) {
  INDEX i = get_global_id(0);
  if (i < n) a[i] = b[i] + scale * c[i];
}
