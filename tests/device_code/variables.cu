// Where variables live: static, function-local, shared and built-in ones.
#include "device_check.h"

static __device__ int fileLocal = 5;
namespace {
__device__ int unnamed[3] = {1, 2, 3};
}
namespace outer {
__constant__ int* intoUnnamed = &unnamed[2];
__device__ const char* const words[] = {"zero", "one"};
}  // namespace outer
struct Link {
  const Link* next;
  int value;
};
__device__ Link ring[2] = {{&ring[1], 10}, {&ring[0], 20}};
__device__ __align__(1024) char page[8];

template <int>
__device__ int& tally() {
  static int count = 100;
  return count;
}
__device__ int lookUp(int i) {
  static const short table[] = {4, -8, 15, 16};
  const int local[] = {23, 42, 0, 9};
  return table[i] + local[i];
}

__global__ void bump() {
  static __device__ int launches;
  if (threadIdx.x == 0) fileLocal += ++launches;
  atomicAdd(&tally<0>(), 1);
  atomicAdd(outer::intoUnnamed, 2);
}
__global__ void inspect() {
  int t = threadIdx.x;
  CHECK(fileLocal == 8 && tally<0>() == 150 && tally<1>() == 100 && unnamed[2] == 103);
  CHECK(lookUp(t & 1) == (t & 1 ? 34 : 27) && outer::words[t & 1][1] == (t & 1 ? 'n' : 'e'));
  const Link* link = ring;
  for (int i = 0; i < t; i++) link = link->next;
  volatile size_t address = (size_t)page;
  CHECK(link->value == (t & 1 ? 20 : 10) && address % 1024 == 0);
}

extern __shared__ unsigned asWords[];
template <class T>
__device__ T* dynamicAs() {
  extern __shared__ __align__(16) unsigned char raw[];
  return reinterpret_cast<T*>(raw);
}
template <int>
__device__ __noinline__ int* ownShared() {
  __shared__ int cells[64];
  return cells;
}

__global__ void sharedNames() {
  extern __shared__ float asFloats[];
  __shared__ char small;
  __shared__ struct {
    double first;
    int second[2][32];
  } record;
  int t = threadIdx.x, other = 63 - t;
  asFloats[t] = t + blockIdx.x;
  dynamicAs<double>()[32 + t] = -t;
  ownShared<0>()[t] = 1, ownShared<1>()[t] = 2;
  record.second[t / 32][t % 32] = t;
  if (t == 63) small = 'k', record.first = 0.25;
  __syncthreads();
  float expected = other + blockIdx.x;
  CHECK(asWords[other] == __builtin_bit_cast(unsigned, expected));
  CHECK(dynamicAs<float>() == asFloats && (size_t)asFloats % 16 == 0);
  CHECK(((double*)asWords)[32 + other] == -other && small == 'k' && record.first == 0.25);
  CHECK(ownShared<0>()[other] == 1 && ownShared<1>()[other] == 2);
  CHECK(record.second[other / 32][other % 32] == other);
}

__device__ __noinline__ unsigned component(const uint3& index, int axis) {
  return (&index.x)[axis];
}
__device__ __noinline__ unsigned volume(dim3 size) { return size.x * size.y * size.z; }
struct Place {
  const unsigned& x = threadIdx.x;
  dim3 block = blockIdx;
};

__global__ void builtIns(unsigned* visits, dim3 shape) {
  const auto& [x, y, z] = threadIdx;
  const uint3* either = x & 1 ? &threadIdx : &blockIdx;
  Place place;
  CHECK(component(threadIdx, x % 3) == (x % 3 == 0 ? x : x % 3 == 1 ? y : z));
  CHECK(either->y == (x & 1 ? y : blockIdx.y) && place.x == x && place.block.y == blockIdx.y);
  CHECK(blockDim.x == shape.x && blockDim.y == shape.y && volume(gridDim) == 2);
  visits[blockIdx.y * volume(blockDim) + (z * blockDim.y + y) * blockDim.x + x]++;
}

// More shapes than a kernel gets variants for.
__global__ void anyShape() {
  __shared__ int cells[1024];
  int size = blockDim.x * blockDim.y * blockDim.z;
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  cells[t] = t;
  CHECK(__syncthreads_count(t % 2 == 0) == (size + 1) / 2 && cells[size - 1 - t] == size - 1 - t);
  CHECK(__popc(__ballot_sync(~0u, 1)) == min(32, size - t / 32 * 32));
}

__device__ const int squares[] = {0, 1, 4, 9};
__managed__ int earlyCount = 5;
__global__ void countEarly() { atomicAdd(&earlyCount, squares[threadIdx.x]); }

// Kernels and variables serve from before main until after it.
struct Early {
  Early() {
    int last = 0;
    earlyCount++;
    countEarly<<<1, 4>>>();
    OK(cudaMemcpyFromSymbol(&last, squares, sizeof last, 3 * sizeof last));
    TRUE(last == 9 && earlyCount == 20);
  }
  ~Early() {
    countEarly<<<1, 2>>>();
    OK(cudaDeviceSynchronize());
    EQ(earlyCount, 21);
  }
} early;

int main() {
  bump<<<1, 20>>>();
  bump<<<1, 30>>>();
  RUN(inspect<<<2, 33>>>());
  RUN(sharedNames<<<3, 64, 768>>>());
  auto visits = zeroed<unsigned>(121);
  RUN(builtIns<<<dim3(1, 2), dim3(5, 4, 3)>>>(visits, dim3(5, 4, 3)));
  for (int i = 0; i <= 120; i++) EQ(visits[i], i < 120);
  const dim3 shapes[] = {1,    2,  3,      4,          5,         6,        7, 8,
                         1024, 33, {7, 9}, {1, 1, 64}, {3, 5, 7}, {32, 32}, 2};
  for (dim3 shape : shapes) RUN(anyShape<<<3, shape>>>());
  return finish();
}
