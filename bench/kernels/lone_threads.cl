KERNEL lone_threads(global const float* in, global float* out) {
  INDEX start = get_group_id(0) * 64;
  float level = 0.0f;
  for (int k = 0; k < 64; k++) out[start + k] = level = 0.5f * level + in[start + k];
}
