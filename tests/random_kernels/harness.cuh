// What every random program shares: the inputs, a thread's names for its place, and the launcher.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

typedef unsigned char u8;
typedef unsigned long long u64;
struct Item {
  unsigned key;
  short low;
  u8 tag;
  float weight;
};
template <class T, int length>
struct Row {
  T at[length];
};
struct Mixed {
  double mass;
  float charge;
  short cell;
  u8 kind, flags;
};
struct Edge {
  u8 kind, flags;
  short cell;
  int to;
  float weight;
};
struct Body {
  float x, y, z;
  unsigned id;
  u64 key;
};

// Far from overflow, and from the subnormals.
__device__ inline float tame(float v) { return fminf(fmaxf(v, -999.0f), 999.0f) + 0.37f; }
__device__ inline double tame(double v) { return fmin(fmax(v, -999.0), 999.0) + 0.37; }
__device__ inline unsigned bits(float v) { return __float_as_uint(v); }
__device__ inline u64 bits(double v) { return __double_as_longlong(v); }
template <class T>
__device__ u64 bits(T v) {
  return v;
}
template <class T>
__device__ __noinline__ unsigned halve(T* place) {
  return bits(*place = *place / 2 + 1);
}

// `order` permutes each run of 4,096 indices. `f32` holds small whole numbers. `wild` is 0 where
// `i32` is odd. `in` and `out` start with bits that are moderate as floats and as doubles, and
// `sums` with zeros. `alias` equals `out`.
#define PARAMETERS                                                                       \
  const u8 *i8, const short *i16, const unsigned *i32, const u64 *i64, const float *f32, \
      const Item *items, const int *order, const int *wild, const char *in, char *out, \
      char *alias, char *sums, int n, unsigned salt
#define ARGUMENTS i8, i16, i32, i64, f32, items, order, wild, in, out, alias, sums, n, salt
#define PLACE                                                                          \
  const int size = blockDim.x * blockDim.y * blockDim.z;                               \
  const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
  const int bid = blockIdx.y * gridDim.x + blockIdx.x, gid = bid * size + tid;         \
  const int x = blockIdx.x * blockDim.x + threadIdx.x, width = gridDim.x * blockDim.x; \
  const int y = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;    \
  const int height = gridDim.y * blockDim.y * blockDim.z, total = width * height;      \
  const int lane = tid & 31, warp = tid >> 5
#define IN(...) ((const __VA_ARGS__*)in)
#define OUT(offset, ...) ((__VA_ARGS__*)(out + offset))
#define ALIAS(offset, ...) ((__VA_ARGS__*)(alias + offset))
#define SUMS(offset, T) ((T*)(sums + offset))

struct Case {
  int seed;
  void (*kernel)(PARAMETERS);
  dim3 grid, block;
  int n;
  size_t outputBytes, sumBytes;
};

inline u64 mix(u64 value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15ull + 1;
  return value ^ value >> 29;
}

inline unsigned moderate(u64 bits) { return (bits & 0x80ffffff) | 0x40000000; }

template <class T, int length = 1 << 15, class Make>
const T* table(Make make) {
  static T host[length];
  for (int i = 0; i < length; i++) host[i] = make(i, mix(mix(i + sizeof(T))));
  T* device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  return device;
}

// Prints "SEED HASH" for each case from the seed in argv[1] on, and stops at the first failure.
template <int count>
int runCases(const Case (&cases)[count], int argc, char** argv) {
  auto any = [](int, u64 bits) { return bits; };
  auto i8 = table<u8>(any);
  auto i16 = table<short>(any);
  auto i32 = table<unsigned>(any);
  auto i64 = table<u64>(any);
  auto f32 = table<float>([](int, u64 bits) { return int(bits % 17) - 8; });
  auto order = table<int>([](int i, u64) { return (i & ~4095) | ((i * 1237 + 71) & 4095); });
  auto items = table<Item>([](int, u64 bits) {
    return Item{unsigned(bits), short(bits >> 32), u8(bits >> 48), float(bits >> 58)};
  });
  auto wild = table<int>([](int i, u64) { return mix(mix(i + sizeof *i32)) & 1 ? 0 : 1 << 30; });
  auto in = (const char*)table<unsigned, 10 << 15>([](int, u64 bits) { return moderate(bits); });
  for (const Case& one : cases) {
    if (argc > 1 && one.seed < atoi(argv[1])) continue;
    alarm(100);  // A kernel that hangs is a crash.
    char* out;
    size_t bytes = one.outputBytes + one.sumBytes;
    u64 *words = (u64*)calloc(bytes, 1), hash = 0;
    for (size_t i = 0; i < one.outputBytes / 8; i++)
      words[i] = u64(moderate(mix(mix(i)))) << 32 | moderate(mix(mix(~i)));
    int n = one.n;
    unsigned salt = mix(mix(one.seed));
    cudaMalloc(&out, bytes);
    cudaMemcpy(out, words, bytes, cudaMemcpyHostToDevice);
    char *alias = out, *sums = out + one.outputBytes;
    one.kernel<<<one.grid, one.block>>>(ARGUMENTS);
    cudaMemcpy(words, out, bytes, cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError())
      return fprintf(stderr, "%s\n", cudaGetErrorName(error)), 1;
    for (size_t i = 0; i < bytes / 8; i++) hash = mix(hash ^ words[i]);
    printf("%d %016llx\n", one.seed, hash);
    fflush(stdout);
    cudaFree(out);
    free(words);
  }
  return 0;
}
