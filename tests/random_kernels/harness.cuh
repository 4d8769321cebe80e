// What every random program shares: the inputs, a thread's names for its place, and the launcher.
#include <unistd.h>

typedef unsigned char u8;
typedef unsigned long long u64;
struct Item {
  unsigned key;
  short low;
  u8 tag;
  float weight;
};

// `order` permutes each run of 4,096 indices. `f32` holds small whole numbers.
#define PARAMETERS                                                                       \
  const u8 *i8, const short *i16, const unsigned *i32, const u64 *i64, const float *f32, \
      const Item *items, const int *order, char *out, int n, unsigned salt
#define ARGUMENTS i8, i16, i32, i64, f32, items, order, out, n, salt
#define PLACE                                                                          \
  const int size = blockDim.x * blockDim.y * blockDim.z;                               \
  const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
  const int bid = blockIdx.y * gridDim.x + blockIdx.x, gid = bid * size + tid;         \
  const int x = blockIdx.x * blockDim.x + threadIdx.x, width = gridDim.x * blockDim.x; \
  const int y = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;    \
  const int height = gridDim.y * blockDim.y * blockDim.z, total = width * height;      \
  const int lane = tid & 31, warp = tid >> 5
#define OUT(T, offset) ((T*)(out + offset))

struct Case {
  int seed;
  void (*kernel)(PARAMETERS);
  dim3 grid, block;
  int n;
  size_t outputBytes;
};

inline u64 mix(u64 value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15ull + 1;
  return value ^ value >> 29;
}

template <class T, class Make>
const T* table(Make make) {
  static T host[1 << 15];
  for (int i = 0; i < 1 << 15; i++) host[i] = make(i, mix(mix(i + sizeof(T))));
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
  for (const Case& one : cases) {
    if (argc > 1 && one.seed < atoi(argv[1])) continue;
    alarm(100);  // A kernel that hangs is a crash.
    char* out;
    u64 *words = (u64*)malloc(one.outputBytes), hash = 0;
    int n = one.n;
    unsigned salt = mix(mix(one.seed));
    cudaMalloc(&out, one.outputBytes);
    cudaMemset(out, 0, one.outputBytes);
    one.kernel<<<one.grid, one.block>>>(ARGUMENTS);
    cudaMemcpy(words, out, one.outputBytes, cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError())
      return fprintf(stderr, "%s\n", cudaGetErrorName(error)), 1;
    for (size_t i = 0; i < one.outputBytes / 8; i++) hash = mix(hash ^ words[i]);
    printf("%d %016llx\n", one.seed, hash);
    fflush(stdout);
    cudaFree(out);
    free(words);
  }
  return 0;
}
