#include "shapes.cuh"

#define AT(row, column) tile[(row) * WIDTH + (column)]
#define THREAD threadIdx.x
#define DEFINE_SCALE(name, factor) \
  __global__ void name(float* out) { out[THREAD] *= factor; }

DEFINE_SCALE(triple, 3)

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ int launches;
constexpr short kPrimes[] = {2, 3, 5, 7};

// Called with pointers into all three address spaces.
static __device__ float sum(const float values[], int count) {
  float total = 0;
  for (const float* p = values; p < values + count; ++p) total += *p;
  return total;
}

template <class T>
__device__ T* scratch() {
  extern __shared__ unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

__device__ float fromNeighbour(float value) {
  __shared__ float passed[kThreads];
  passed[THREAD] = value;
  __syncthreads();
  return passed[(THREAD + 1) % kThreads];
}

__device__ float halved(float x) { return x / 2; }

struct View {
  float* data;
  __device__ float& at(int i) const { return data[i]; }
};

__global__ void spaces(float* out, float** rows, bool negate, size_t extra) {
  __shared__ float tile[kThreads];
  static const int steps[] = {10, 20, 30};
  float own[3] = {1, 2, (float)THREAD}, *dynamic = scratch<float>(), *global = rows[1];
  View view{tile};
  view.at(THREAD) = dynamic[THREAD] = weights[THREAD % 4] + launches;
  __syncthreads();
  float result = sum(tile, 5) + sum(own, 3) + sum(global, 2) + sum(dynamic + 1, 2) + AT(1, 2);
  for (int step : steps) result += step * kPrimes[THREAD % 4];
  result += fromNeighbour(result) + extra;
  out[THREAD] = negate ? -result : result + own[0];
}

// Threads leave, and skip branches and turns of a loop, that hold barriers.
__global__ void uneven(float* out, int live) {
  __shared__ float seen[kThreads];
  const int t = THREAD;
  if (t >= live) return;
  float value = out[t];
  for (int turn = 0; turn < 3; turn++) {
    seen[t] = value;
    __syncthreads();
    value += seen[(t + 1) % live];
    __syncthreads();
  }
  out[t] = value;
}

void runMemoryKernels(float* out) {
  float *inputs, **rows, values[] = {5, 6, 7, 8};
  cudaMalloc(&inputs, sizeof values);
  cudaMalloc(&rows, 2 * sizeof(float*));
  float* table[] = {inputs, inputs + 2};
  cudaMemcpy(inputs, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpy(rows, table, sizeof table, cudaMemcpyHostToDevice);
  for (int round = 0; round < 2; round++) {
    cudaMemcpyToSymbol(launches, &round, sizeof round);
    spaces<<<1, kThreads, kThreads * sizeof(float)>>>(out, rows, round, 9);
    cudaMemcpyToSymbol(weights, values, 2 * sizeof(float), sizeof(float));
    show("spaces", out);
  }
  triple<<<1, kThreads - 8>>>(out + 5);
  uneven<<<1, kThreads>>>(out, 37);
  show("uneven", out);
}
