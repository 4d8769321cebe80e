// One step of heat diffusion on a square plate whose edges keep their temperature.
__global__ void stencil(const float* in, float* out, float rate, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int i = y * n + x;
  float value = in[i];
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    value += rate * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4.0f * value);
  out[i] = value;
}
