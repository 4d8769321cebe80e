// Checks the conversions of the 8-bit formats bit for bit, by checksums.
#include <cuda_fp8.h>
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

template <class T> __device__ T as(unsigned char bits) {
  T x;
  x.__x = bits;
  return x;
}

#define EXPRESSIONS(X) \
  X(__nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E4M3)) X(__nv_cvt_double_to_fp8(d, __NV_NOSAT, __NV_E4M3)) X(__nv_cvt_halfraw_to_fp8(h, __NV_NOSAT, __NV_E4M3)) \
  X(__nv_cvt_bfloat16raw_to_fp8(b, __NV_NOSAT, __NV_E4M3)) X(__nv_cvt_float_to_fp8(f, __NV_SATFINITE, __NV_E4M3)) X(__nv_cvt_double_to_fp8(d, __NV_SATFINITE, __NV_E4M3)) \
  X(__nv_cvt_halfraw_to_fp8(h, __NV_SATFINITE, __NV_E4M3)) X(__nv_cvt_bfloat16raw_to_fp8(b, __NV_SATFINITE, __NV_E4M3)) X(__nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E5M2)) \
  X(__nv_cvt_double_to_fp8(d, __NV_NOSAT, __NV_E5M2)) X(__nv_cvt_halfraw_to_fp8(h, __NV_NOSAT, __NV_E5M2)) X(__nv_cvt_bfloat16raw_to_fp8(b, __NV_NOSAT, __NV_E5M2)) \
  X(__nv_cvt_float_to_fp8(f, __NV_SATFINITE, __NV_E5M2)) X(__nv_cvt_double_to_fp8(d, __NV_SATFINITE, __NV_E5M2)) X(__nv_cvt_halfraw_to_fp8(h, __NV_SATFINITE, __NV_E5M2)) \
  X(__nv_cvt_bfloat16raw_to_fp8(b, __NV_SATFINITE, __NV_E5M2)) X(__nv_fp8_e4m3(f)) X(__nv_fp8_e4m3((int)i - 999)) \
  X(__nv_fp8x2_e4m3(make_float2(f, -f))) X(__nv_fp8x4_e4m3(make_float4(f, 1, 2, f / 3))) X((float)as<__nv_fp8_e4m3>(i)) \
  X((__half)as<__nv_fp8_e4m3>(i)) X((__nv_bfloat16)as<__nv_fp8_e4m3>(i)) X((int)as<__nv_fp8_e4m3>(i)) \
  X((unsigned char)as<__nv_fp8_e4m3>(i)) X((long long)as<__nv_fp8_e4m3>(i)) X((bool)as<__nv_fp8_e4m3>(i)) \
  X(__nv_fp8_e5m2(f)) X(__nv_fp8_e5m2((int)i - 999)) X(__nv_fp8x2_e5m2(make_float2(f, -f))) \
  X(__nv_fp8x4_e5m2(make_float4(f, 1, 2, f / 3))) X((float)as<__nv_fp8_e5m2>(i)) X((__half)as<__nv_fp8_e5m2>(i)) \
  X((__nv_bfloat16)as<__nv_fp8_e5m2>(i)) X((int)as<__nv_fp8_e5m2>(i)) X((unsigned char)as<__nv_fp8_e5m2>(i)) \
  X((long long)as<__nv_fp8_e5m2>(i)) X((bool)as<__nv_fp8_e5m2>(i)) X(__nv_fp8_e8m0(f)) \
  X(__nv_fp8_e8m0((int)i - 999)) X(__nv_fp8x2_e8m0(make_float2(f, -f))) X(__nv_fp8x4_e8m0(make_float4(f, 1, 2, f / 3))) \
  X((float)as<__nv_fp8_e8m0>(i)) X((__half)as<__nv_fp8_e8m0>(i)) X((__nv_bfloat16)as<__nv_fp8_e8m0>(i)) \
  X((int)as<__nv_fp8_e8m0>(i)) X((unsigned char)as<__nv_fp8_e8m0>(i)) X((long long)as<__nv_fp8_e8m0>(i)) \
  X((bool)as<__nv_fp8_e8m0>(i)) X(__nv_cvt_float_to_e8m0(__bfloat162float(b), __NV_NOSAT, cudaRoundZero)) X(__nv_cvt_float_to_e8m0(__bfloat162float(b), __NV_NOSAT, cudaRoundPosInf)) \
  X(__nv_cvt_float_to_e8m0(__bfloat162float(b), __NV_SATFINITE, cudaRoundZero)) X(__nv_cvt_float_to_e8m0(__bfloat162float(b), __NV_SATFINITE, cudaRoundPosInf)) \

#define NAME(...) #__VA_ARGS__,
#define SUM(...) atomicAdd(sums++, scramble(bitsOf(__VA_ARGS__) + (seed << 8)));

__global__ void evaluate(unsigned long long *sums) {
  unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, seed = scramble(i + 1);
  __half h = __ushort_as_half(i);
  __nv_bfloat16 b = __ushort_as_bfloat16(i);
  float f = __half2float(h);
  double d = isnan(f) ? 0 : f * (1 + (int(i % 3) - 1) * 0x1p-40);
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
