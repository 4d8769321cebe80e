// Checks every packed SIMD and DPX intrinsic, by a checksum over random and extreme lanes.
#include <cstdio>

__device__ unsigned long long scramble(unsigned long long x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9ull;
  return x ^ x >> 32;
}

template <class T> __device__ unsigned long long bitsOf(T x) {
  unsigned long long bits = 0;
  memcpy(&bits, &x, sizeof x);
  return bits;
}

#define EXPRESSIONS(X) \
  X(__vabs2(a)) X(__vabsss2(a)) X(__vneg2(a)) \
  X(__vnegss2(a)) X(__vabs4(a)) X(__vabsss4(a)) \
  X(__vneg4(a)) X(__vnegss4(a)) X(__vadd2(a, b)) \
  X(__vaddss2(a, b)) X(__vaddus2(a, b)) X(__vhaddu2(a, b)) \
  X(__vsub2(a, b)) X(__vsubss2(a, b)) X(__vsubus2(a, b)) \
  X(__vcmpeq2(a, b)) X(__vcmpne2(a, b)) X(__vseteq2(a, b)) \
  X(__vsetne2(a, b)) X(__vmaxs2(a, b)) X(__vmaxu2(a, b)) \
  X(__vmins2(a, b)) X(__vminu2(a, b)) X(__vabsdiffs2(a, b)) \
  X(__vabsdiffu2(a, b)) X(__vavgs2(a, b)) X(__vavgu2(a, b)) \
  X(__vsads2(a, b)) X(__vsadu2(a, b)) X(__vcmpgts2(a, b)) \
  X(__vcmpgtu2(a, b)) X(__vcmpges2(a, b)) X(__vcmpgeu2(a, b)) \
  X(__vcmplts2(a, b)) X(__vcmpltu2(a, b)) X(__vcmples2(a, b)) \
  X(__vcmpleu2(a, b)) X(__vsetgts2(a, b)) X(__vsetgtu2(a, b)) \
  X(__vsetges2(a, b)) X(__vsetgeu2(a, b)) X(__vsetlts2(a, b)) \
  X(__vsetltu2(a, b)) X(__vsetles2(a, b)) X(__vsetleu2(a, b)) \
  X(__vadd4(a, b)) X(__vaddss4(a, b)) X(__vaddus4(a, b)) \
  X(__vhaddu4(a, b)) X(__vsub4(a, b)) X(__vsubss4(a, b)) \
  X(__vsubus4(a, b)) X(__vcmpeq4(a, b)) X(__vcmpne4(a, b)) \
  X(__vseteq4(a, b)) X(__vsetne4(a, b)) X(__vmaxs4(a, b)) \
  X(__vmaxu4(a, b)) X(__vmins4(a, b)) X(__vminu4(a, b)) \
  X(__vabsdiffs4(a, b)) X(__vabsdiffu4(a, b)) X(__vavgs4(a, b)) \
  X(__vavgu4(a, b)) X(__vsads4(a, b)) X(__vsadu4(a, b)) \
  X(__vcmpgts4(a, b)) X(__vcmpgtu4(a, b)) X(__vcmpges4(a, b)) \
  X(__vcmpgeu4(a, b)) X(__vcmplts4(a, b)) X(__vcmpltu4(a, b)) \
  X(__vcmples4(a, b)) X(__vcmpleu4(a, b)) X(__vsetgts4(a, b)) \
  X(__vsetgtu4(a, b)) X(__vsetges4(a, b)) X(__vsetgeu4(a, b)) \
  X(__vsetlts4(a, b)) X(__vsetltu4(a, b)) X(__vsetles4(a, b)) \
  X(__vsetleu4(a, b)) X(__vimax3_s32(a, b, c)) X(__viaddmax_s32(a, b, c)) \
  X((c2 = __vibmax_s32(a, b, &p), c2 + p + 2 * q)) X(__vimax3_s32_relu(a, b, c)) X(__viaddmax_s32_relu(a, b, c)) \
  X(__vimax_s32_relu(a, b)) X(__vimax3_u32(a, b, c)) X(__viaddmax_u32(a, b, c)) \
  X((c2 = __vibmax_u32(a, b, &p), c2 + p + 2 * q)) X(__vimax3_s16x2(a, b, c)) X(__viaddmax_s16x2(a, b, c)) \
  X((c2 = __vibmax_s16x2(a, b, &p, &q), c2 + p + 2 * q)) X(__vimax3_s16x2_relu(a, b, c)) X(__viaddmax_s16x2_relu(a, b, c)) \
  X(__vimax_s16x2_relu(a, b)) X(__vimax3_u16x2(a, b, c)) X(__viaddmax_u16x2(a, b, c)) \
  X((c2 = __vibmax_u16x2(a, b, &p, &q), c2 + p + 2 * q)) X(__vimin3_s32(a, b, c)) X(__viaddmin_s32(a, b, c)) \
  X((c2 = __vibmin_s32(a, b, &p), c2 + p + 2 * q)) X(__vimin3_s32_relu(a, b, c)) X(__viaddmin_s32_relu(a, b, c)) \
  X(__vimin_s32_relu(a, b)) X(__vimin3_u32(a, b, c)) X(__viaddmin_u32(a, b, c)) \
  X((c2 = __vibmin_u32(a, b, &p), c2 + p + 2 * q)) X(__vimin3_s16x2(a, b, c)) X(__viaddmin_s16x2(a, b, c)) \
  X((c2 = __vibmin_s16x2(a, b, &p, &q), c2 + p + 2 * q)) X(__vimin3_s16x2_relu(a, b, c)) X(__viaddmin_s16x2_relu(a, b, c)) \
  X(__vimin_s16x2_relu(a, b)) X(__vimin3_u16x2(a, b, c)) X(__viaddmin_u16x2(a, b, c)) \
  X((c2 = __vibmin_u16x2(a, b, &p, &q), c2 + p + 2 * q)) \

#define NAME(...) #__VA_ARGS__,
#define SUM(...) atomicAdd(sums++, scramble(bitsOf(__VA_ARGS__) + (seed << 8)));

__global__ void evaluate(unsigned long long *sums) {
  unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, seed = scramble(i + 1);
  unsigned a = seed, b = seed >> 32, c = scramble(seed), c2;
  if (i & 1) a = (a & 0x80808080) - (c & 0x01000100);
  if (i & 2) b = (b & 0x80808080) - (c >> 1 & 0x00010001);
  bool p = false, q = false;
  EXPRESSIONS(SUM)
}

int main() {
  const char *names[] = {EXPRESSIONS(NAME)};
  const int count = sizeof names / sizeof *names;
  unsigned long long sums[count], *device;
  cudaMalloc(&device, sizeof sums);
  cudaMemset(device, 0, sizeof sums);
  evaluate<<<16, 256>>>(device);
  cudaMemcpy(sums, device, sizeof sums, cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; i++) printf("%016llx %s\n", sums[i], names[i]);
  return cudaGetLastError();
}
