// Checks each exactly rounded half operation bit for bit, by a checksum over every first operand.
#include <cuda_fp16.h>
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
  X(__float2half_rn(f)) X(__float2half_rz(f)) X(__float2half_ru(f)) \
  X(__float2half_rd(f)) X(__double2half(d)) X(__short2half_rn(n)) \
  X(__short2half_rz(n)) X(__short2half_ru(n)) X(__short2half_rd(n)) \
  X(__half2short_rn(a)) X(__half2short_rz(a)) X(__half2short_ru(a)) \
  X(__half2short_rd(a)) X(__ushort2half_rn(n)) X(__ushort2half_rz(n)) \
  X(__ushort2half_ru(n)) X(__ushort2half_rd(n)) X(__half2ushort_rn(a)) \
  X(__half2ushort_rz(a)) X(__half2ushort_ru(a)) X(__half2ushort_rd(a)) \
  X(__int2half_rn(n)) X(__int2half_rz(n)) X(__int2half_ru(n)) \
  X(__int2half_rd(n)) X(__half2int_rn(a)) X(__half2int_rz(a)) \
  X(__half2int_ru(a)) X(__half2int_rd(a)) X(__uint2half_rn(n)) \
  X(__uint2half_rz(n)) X(__uint2half_ru(n)) X(__uint2half_rd(n)) \
  X(__half2uint_rn(a)) X(__half2uint_rz(a)) X(__half2uint_ru(a)) \
  X(__half2uint_rd(a)) X(__ll2half_rn(n)) X(__ll2half_rz(n)) \
  X(__ll2half_ru(n)) X(__ll2half_rd(n)) X(__half2ll_rn(a)) \
  X(__half2ll_rz(a)) X(__half2ll_ru(a)) X(__half2ll_rd(a)) \
  X(__ull2half_rn(n)) X(__ull2half_rz(n)) X(__ull2half_ru(n)) \
  X(__ull2half_rd(n)) X(__half2ull_rn(a)) X(__half2ull_rz(a)) \
  X(__half2ull_ru(a)) X(__half2ull_rd(a)) X(__half2char_rz(a)) \
  X(__half2uchar_rz(a)) X((bool)a) X((long)a) \
  X(__hisnan(a) ? 0 : __half2float(a)) X(__hadd(a, b)) X(__hadd_rn(a, b)) \
  X(__hadd_sat(a, b)) X(__hsub(a, b)) X(__hsub_rn(a, b)) \
  X(__hsub_sat(a, b)) X(__hmul(a, b)) X(__hmul_rn(a, b)) \
  X(__hmul_sat(a, b)) X(__hdiv(a, b)) X(__hneg(a)) \
  X(__habs(a)) X(__hisinf(a)) X(__hfma(a, b, c)) \
  X(__hfma_sat(a, b, c)) X(__hfma_relu(a, b, c)) X(__hmax(a, b)) \
  X(__hmax_nan(a, b)) X(__hmin(a, b)) X(__hmin_nan(a, b)) \
  X(__heq2(u, v)) X(__hequ2(u, v)) X(__hne2(u, v)) \
  X(__hneu2(u, v)) X(__hlt2(u, v)) X(__hltu2(u, v)) \
  X(__hle2(u, v)) X(__hleu2(u, v)) X(__hgt2(u, v)) \
  X(__hgtu2(u, v)) X(__hge2(u, v)) X(__hgeu2(u, v)) \
  X(__hlt2_mask(u, v)) X(__hbgeu2(u, v)) X(__hisnan2(u)) \
  X(u != v) X(u <= v) X(a != b) \
  X(__hadd2(u, v)) X(__hsub2_sat(u, v)) X(__hmul2(u, v)) \
  X(__h2div(u, v)) X(__hneg2(u)) X(__habs2(u)) \
  X(__hfma2(u, v, w)) X(__hfma2_relu(u, v, w)) X(__hmax2(u, v)) \
  X(__hmin2_nan(u, v)) X(__hcmadd(u, v, w)) X(a * c + b) \
  X(w * u - v) X(__hadd(__hmul_rn(b, c), a)) X(hceil(a)) \
  X(hfloor(a)) X(hrint(a)) X(htrunc(a)) \
  X(hsqrt(a)) X(hrcp(a)) X(hrsqrt(a)) \

#define NAME(...) #__VA_ARGS__,
#define SUM(...) atomicAdd(sums++, scramble(bitsOf(__VA_ARGS__) + (seed << 8)));

__global__ void evaluate(unsigned long long *sums) {
  unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, seed = scramble(i + 1);
  __half a = __ushort_as_half(i), c = __ushort_as_half(seed >> 16);
  __half b = __ushort_as_half(i % 5 ? seed : i ^ (seed & 0x8001));
  if (i == 0 || i == 0x8000) b = __ushort_as_half(i ^ 0x8000);
  __half2 u(a, b), v(b, c), w(c, a);
  float f = __uint_as_float(seed >> 32 & (i & 1 ? ~0u : ~0xfffu));
  double d = isnan(f) ? 0 : f * (1 + (int(i % 3) - 1) * 0x1p-40);
  long long n = (long long)seed >> i % 64;
  EXPRESSIONS(SUM)
}

int main() {
  const char *names[] = {EXPRESSIONS(NAME)};
  const int count = sizeof names / sizeof *names;
  unsigned long long sums[count], *device;
  cudaMalloc(&device, sizeof sums);
  cudaMemset(device, 0, sizeof sums);
  evaluate<<<256, 256>>>(device);
  cudaMemcpy(sums, device, sizeof sums, cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; i++) printf("%016llx %s\n", sums[i], names[i]);
  return cudaGetLastError();
}
