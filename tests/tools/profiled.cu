__global__ void lookUp(float* out, const float* table, const int* indices) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = table[indices[i]];         // SAYS addresses follow no pattern
  while (value > 1) value = sqrtf(value);  // SAYS divergent loop
  out[i] = value;
  out[1024 + 16 * i] = value;  // SAYS lanes lie 64 bytes apart
}

__global__ void locked(int* lock) {
  while (atomicCAS(lock, 0, 1)) continue;  // FALLS BACK
  atomicExch(lock, 0);
}

int main() {
  static float zeros[256];
  float *table, *out;
  int* indices;
  cudaMalloc(&table, sizeof zeros);
  cudaMalloc(&indices, sizeof zeros);
  cudaMalloc(&out, 1 << 16);
  cudaMemset(indices, 0, sizeof zeros);
  cudaMemcpy(table, zeros, sizeof zeros, cudaMemcpyHostToDevice);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  for (int i = 0; i < 3; i++) lookUp<<<2, 128, 0, stream>>>(out, table, indices);
  locked<<<1, 32>>>(indices);
  cudaMemcpy(zeros, out, 512, cudaMemcpyDeviceToHost);
  return 3;
}
