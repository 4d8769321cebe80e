// Parameters that a host's calling convention splits, moves or drops, and calls that pass the like.
// Given a bundle, this runs that bundle's kernels in place of its own.
#include <cuda.h>

#include <cstdio>

struct Empty {};
struct Bytes {
  char a, b, c;
};
struct Mixed {
  float x;
  int n;
  double y;
};
struct Pointing {
  const int* to;
  short step;
};
struct Large {
  float at[7];
};
struct alignas(32) Aligned {
  double at[2];
};
struct Owning {
  int first, rest[5];
  __host__ __device__ Owning(int n) : first(n), rest{0, 0, 0, 0, 2 * n} {}
  __host__ __device__ Owning(const Owning& other) : Owning(other.first) {}
  __host__ __device__ ~Owning() {}
};
struct __attribute__((packed)) Packed {
  char c;
  int n;
};
union Either {
  float x;
  int n;
};
struct Padded {
  char c;
  long double unused;
};
enum class Small : unsigned char { one = 200 };

__device__ float3 scaled(float3 v, float2 by) { return {v.x * by.x, v.y * by.y, v.z * by.x}; }
__device__ Pointing advanced(Pointing p) { return {p.to + p.step, p.step}; }
__device__ Large reversed(Large given) {
  for (int i = 0; i < 3; i++) {
    float first = given.at[i];
    given.at[i] = given.at[6 - i], given.at[6 - i] = first;
  }
  return given;
}

__global__ void split(float3 v, bool yes, Bytes bytes, Mixed mixed, char c, float2 by, double2 d,
                      float4 late, int2 later, float3 last, Small small) {
  v = scaled(v, by);
  printf("%g %g %g %d %d %g %d %g %d %g %g %d %g %d\n", v.x, v.y, v.z, yes, bytes.c, mixed.x,
         mixed.n, mixed.y, c, d.y, late.w, later.y, last.z, (int)small);
}

__global__ void inMemory(short s, Large large, Aligned aligned, Owning owning, Packed packed,
                         Either either, __int128 wide, Padded padded) {
  __shared__ int table[4];
  table[2] = s;
  printf("%d %g %g %g %d %d %g %d %d\n", *advanced({table, 2}).to, reversed(large).at[0],
         large.at[0], aligned.at[1], owning.rest[4], packed.n, either.x, int(wide >> 64), padded.c);
}

__global__ void dropped(Empty, int a, Bytes bytes, Empty named, float b, Empty) {
  printf("%d %d %g %d\n", a, bytes.b, b, &named != nullptr);
}

CUmodule foreign;

template <class... Parameters, class... Given>
void byAddress(void (*kernel)(Parameters...), const char* name, Given... given) {
  void* arguments[] = {&given...};
  CUfunction function;
  if (!foreign)
    cudaLaunchKernel((const void*)kernel, 1, 1, arguments);
  else if (cuModuleGetFunction(&function, foreign, name) == CUDA_SUCCESS)
    cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr);
}

#define RUN(kernel, name, ...)        \
  kernel<<<1, 1>>>(__VA_ARGS__);      \
  byAddress(kernel, name, __VA_ARGS__)

int main(int count, char** words) {
  cudaFree(nullptr);
  if (count > 1 && cuModuleLoad(&foreign, words[1])) return 1;
  RUN(split, "_Z5split6float3b5Bytes5Mixedc6float27double26float44int2S_5Small", float3{1, 2, 3},
      true, Bytes{4, 5, 6}, Mixed{7, 8, 9}, char(10), float2{2, 3}, double2{11, 12},
      float4{0, 0, 0, 13}, int2{0, 14}, float3{0, 0, 15}, Small::one);
  RUN(inMemory, "_Z8inMemorys5Large7Aligned6Owning6Packed6Eithern6Padded", short(-1),
      Large{2, 0, 0, 0, 0, 0, 3}, Aligned{0, 4}, Owning(5), Packed{0, 6}, Either{7},
      __int128(8) << 64, Padded{9});
  RUN(dropped, "_Z7dropped5Emptyi5BytesS_fS_", Empty{}, 1, Bytes{0, 2, 0}, Empty{}, 3.f, Empty{});
  return cudaDeviceSynchronize();
}
