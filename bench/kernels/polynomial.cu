// A polynomial of degree 63 by Horner's rule, in blocks of 1,000 threads.
__global__ void polynomial(const float* coefficients, const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i], sum = 0.0f;
  for (int k = 0; k < 64; k++) sum = sum * x + coefficients[k];
  out[i] = sum;
}
