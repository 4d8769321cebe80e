// Blocks of one thread, each smoothing a row of 64 with a recurrence.
__global__ void lone_threads(const float* in, float* out) {
  int start = blockIdx.x * 64;
  float level = 0.0f;
  for (int k = 0; k < 64; k++) out[start + k] = level = 0.5f * level + in[start + k];
}
