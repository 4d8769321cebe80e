// What is special about the vortex device. Each check prints its name if it fails.
#include <anywarp/uniform.h>
#include <anywarp/vortex.h>

#include <cstdio>
#include <vector>

struct Pair {
  int values[3];
};

// Recursion with an array, a struct by value, and a barrier inside.
__device__ __host__ int descend(Pair pair, int depth, int* shared, int t) {
  int own[4] = {t, depth, pair.values[depth % 3], 7};
  if (depth == 0) return own[t % 4];
  pair.values[t % 3] += depth;
#ifdef __CUDA_ARCH__
  shared[t] = depth;
  __syncthreads();
  own[1] = shared[(t + 1) % blockDim.x];
  __syncthreads();
#endif
  return 3 * descend(pair, depth - 1, shared, t) + own[(t + depth) % 4] - pair.values[0] / 2;
}

__global__ void recursion(int* out, int depth) {
  __shared__ int shared[40];
  out[threadIdx.x] = descend({{1, 2, 3}}, depth, shared, threadIdx.x);
}

__global__ void meeting(int* out, int) {
  int t = threadIdx.x;
  if (t % 3)
    out[t] = 2 * __shfl_xor_sync(~0u, t, 17);
  else
    out[t] = __shfl_xor_sync(~0u, t, 17) - 1, out[32 + t] = 0;
}

// The first warp waits for the last, which a scheduler must therefore get to.
__global__ void handover(int* out, int value) {
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) ready = value;
  while (!ready) {
  }
  if (threadIdx.x < 64) out[threadIdx.x] = ready;
}

// Floats that are selected, rounded and converted, on which the back end would like to branch.
__global__ void selects(int* out, int half) {
  int t = threadIdx.x;
  float x = (t - half) * 0.75f, picked = t % 2 ? floorf(x) : ceilf(x);
  out[t] = int(picked + float(t > half) - double(t % 3 == 0) + rintf(x)) + __clz(t) + __ffs(t);
}

__global__ void annotated(int* out, int) {
  int t = threadIdx.x, trips = anywarp::uniform(out[64 + t]), sum = 0;
  for (int i = 0; i < trips; i++) sum = 3 * sum + t;
  out[t] = sum;
}

__global__ void spaces(int* out, int index) {
  __shared__ int shared[2];
  int own[2];
  const int* places[] = {shared, own, out};
  const int* place = places[(threadIdx.x + index) % 3];
  __syncthreads();
  out[threadIdx.x] = __isShared(place) + 2 * __isLocal(place) + 4 * __isGlobal(place);
}

__global__ void registers(int* out, int) {
  using anywarp::vortex::read_register;
  out[threadIdx.x] = read_register<0xCC0>() == threadIdx.x % read_register<0xFC0>();
}

__global__ void follow(int** pointer) { (*pointer)[threadIdx.x] += threadIdx.x; }

template <class Expected>
bool check(const char* name, void (*kernel)(int*, int), int threads, int argument,
           Expected wanted) {
  int* out;
  cudaMallocManaged(&out, 128 * sizeof(int));
  for (int i = 0; i < 128; i++) out[i] = i / 32;
  kernel<<<1, threads>>>(out, argument);
  bool isRight = !cudaGetLastError() && !cudaDeviceSynchronize();
  for (int t = 0; t < std::min(threads, 64); t++) isRight &= out[t] == wanted(t);
  cudaFree(out);
  return isRight || !printf("%s\n", name);
}

bool registeredMemoryIsFollowed() {
  std::vector<int> host(11, 5);
  int *onDevice, **pointer;
  cudaHostRegister(&host[1], 9 * sizeof(int), cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&onDevice, &host[1], 0);
  cudaMalloc(&pointer, sizeof onDevice);
  cudaMemcpy(pointer, &onDevice, sizeof onDevice, cudaMemcpyHostToDevice);
  follow<<<1, 9>>>(pointer);
  cudaDeviceSynchronize();
  return host == std::vector<int>{5, 5, 6, 7, 8, 9, 10, 11, 12, 13, 5} || !puts("registered");
}

int main() {
  bool ok = registeredMemoryIsFollowed();
  ok &= check("recursion", recursion, 37, 5,
              [](int t) { return descend({{1, 2, 3}}, 5, nullptr, t); });
  ok &= check("meeting", meeting, 32, 0, [](int t) { return t % 3 ? 2 * (t ^ 17) : (t ^ 17) - 1; });
  ok &= check("handover", handover, 1024, 9, [](int) { return 9; });
  ok &= check("selects", selects, 64, 30, [](int t) {
    float x = (t - 30) * 0.75f;
    return int((t % 2 ? floorf(x) : ceilf(x)) + (t > 30) - (t % 3 == 0) + rintf(x)) +
           (t ? __builtin_clz(t) : 32) + __builtin_ffs(t);
  });
  ok &= check("annotated", annotated, 64, 0, [](int t) { return t * (t < 32 ? 4 : 13); });
  ok &= check("spaces", spaces, 9, 0, [](int t) { return 1 << t % 3; });
  ok &= check("registers", registers, 64, 0, [](int) { return 1; });
  if (ok) puts("ok");
}
