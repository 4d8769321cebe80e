// Checks floating-point instructions and conversions of inline PTX on edge values and on random ones.
#include <cstdio>
#include <cstring>

typedef unsigned long long u64;
const int N = 256, MOST_ROWS = 256;
struct Row {
  char name[96];
  u64 values[N];
};

__device__ u64 mix(u64 x) {
  x = (x + 1) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9ull;
  return x ^ x >> 29;
}

__device__ const double EDGES[12] = {0, -0.0, 1, -2.5, 0.1, 1e-40, -3e-7, 1.00048828125, 65520, -3e38, 1e300, __builtin_nan("")};
__device__ double input(int edge, int which) {
  u64 r = mix(3 * threadIdx.x + which);
  return threadIdx.x < 144 ? EDGES[edge] : (long long)r / double(1ull << (44 + r % 20)) / 64;
}
__device__ const unsigned HALVES[12] = {0x3f800000, 0x00008000, 0x80003c00, 0xc020c100, 0x3dcd2e66, 0x00010001,
                                        0x804083ff, 0x7f7f7bff, 0xff80fc00, 0x7f807c00, 0x7fc07e00, 0x3f813c01};
__device__ unsigned halves(int edge, int which) {
  return threadIdx.x < 144 ? HALVES[edge] : mix(3 * threadIdx.x + which) & 0xbfffbfff | 0x30003000;
}

__device__ __noinline__ void record(Row *&row, const char *name, u64 value) {
  for (int i = 0; threadIdx.x == 0 && i < 95 && name[i]; i++) row->name[i] = name[i] < ' ' ? ' ' : name[i];
  row++->values[threadIdx.x] = value;
}

__device__ u64 bits(u64 x) { return x; }
__device__ u64 bits(float x) { return x != x ? 1234567 : __float_as_uint(x); }
__device__ u64 bits(double x) { return x != x ? 1234567 : __double_as_longlong(x); }

// %0 is the result; %1 to %3 are floats, %4 to %6 doubles, %7 to %9 pairs of halves, %10 one half, %11 any bits.
#define ROW(T, As, letter, text) {                                                                     \
  T r;                                                                                                 \
  asm(text : "=" letter(r)                                                                             \
      : "f"(x), "f"(y), "f"(z), "d"(X), "d"(Y), "d"(Z), "r"(a), "r"(b), "r"(c), "h"(h), "l"(mix(t))); \
  record(row, text, bits((As)r));                                                                      \
}
#define F(text) ROW(float, float, "f", text)
#define D(text) ROW(double, double, "d", text)
#define H(text) ROW(unsigned short, u64, "h", text)
#define R(text) ROW(unsigned, u64, "r", text)
#define L(text) ROW(u64, u64, "l", text)
#define P(text) R("{.reg .pred p; " text " selp.u32 %0,1,0,p;}")

__global__ void run(Row *row) {
  int t = threadIdx.x, i = t % 12, j = t / 12, k = (t + j * 5) % 12;
  double X = input(i, 0), Y = input(j, 1), Z = input(k, 2);
  float x = X, y = Y, z = Z;
  unsigned a = halves(i, 0), b = halves(j, 1), c = halves(k, 2);
  unsigned short h = a;
  F("add.f32 %0,%1,0f3F800000;") F("add.rz.f32 %0,%1,%2;") F("sub.rm.ftz.f32 %0,%1,%2;") F("mul.rp.f32 %0,%1,%2;") F("mul.sat.f32 %0,%1,0.75;")
  F("fma.rn.ftz.sat.f32 %0,%1,%2,%3;") F("fma.rz.f32 %0,%1,%2,%3;") F("mad.rn.f32 %0,%1,%2,%3;") F("mul.rn.f32 %0,%1,%2; add.rn.f32 %0,%0,%3;")
  F("div.rn.f32 %0,%1,%2;") F("div.rp.f32 %0,%1,%2;") F("rcp.rn.ftz.f32 %0,%1;") F("sqrt.rz.f32 %0,%1;") F("abs.ftz.f32 %0,%1;") F("neg.f32 %0,%1;")
  F("min.f32 %0,%1,%2;") F("max.ftz.f32 %0,%1,%2;") F("max.NaN.f32 %0,%1,%2;") F("copysign.f32 %0,%2,1.5;") F("slct.f32.f32 %0,%1,%2,%3;")
  D("add.rp.f64 %0,%4,%5;") D("mul.f64 %0,%4,0d3FB999999999999A;") D("fma.rm.f64 %0,%4,%5,%6;") D("rcp.rn.f64 %0,%4;") D("sqrt.rn.f64 %0,%4;") D("min.f64 %0,%4,%5;")
  P("setp.ne.f32 p,%1,%2;") P("setp.geu.f32 p,%1,%2;") P("setp.eq.ftz.f32 p,%1,%2;") P("setp.nan.f64 p,%4,%5;") P("setp.num.f32 p,%1,%2;")
  P("testp.finite.f32 p,%1;") P("testp.infinite.f32 p,%1;") P("testp.normal.f32 p,%1;") P("testp.subnormal.f32 p,%1;") P("testp.notanumber.f64 p,%4;")
  F("set.lt.f32.f32 %0,%1,%2;") R("set.gtu.s32.f64 %0,%4,%5;")
  R("cvt.rni.s32.f32 %0,%1;") R("cvt.rzi.u32.f32 %0,%1;") R("cvt.rmi.s32.f64 %0,%4;") L("cvt.rpi.s64.f32 %0,%1;") L("cvt.rzi.u64.f64 %0,%4;")
  R("cvt.rni.sat.u8.f32 %0,%1;") R("cvt.rni.s8.f32 %0,%1;") H("cvt.rzi.s16.f32 %0,%1;") H("cvt.rzi.u16.f64 %0,%4;") R("cvt.rpi.ftz.s32.f32 %0,%1;")
  F("cvt.rn.f32.s64 %0,%11;") F("cvt.rz.f32.u64 %0,%11;") F("cvt.rm.f32.s32 %0,%7;") D("cvt.rp.f64.s64 %0,%11;") F("cvt.rn.f32.u8 %0,%7;")
  F("cvt.rn.f32.f64 %0,%4;") F("cvt.rz.f32.f64 %0,%4;") D("cvt.f64.f32 %0,%1;") D("cvt.ftz.f64.f32 %0,%1;")
  F("cvt.rni.f32.f32 %0,%1;") D("cvt.rmi.f64.f64 %0,%4;") F("cvt.sat.f32.f32 %0,%1;")
  H("cvt.rn.f16.f32 %0,%1;") H("cvt.rz.f16.f32 %0,%1;") H("cvt.rm.f16.f32 %0,%1;") H("cvt.rp.f16.f32 %0,%1;") H("cvt.rn.f16.s32 %0,%7;")
  H("cvt.rn.bf16.f32 %0,%1;") H("cvt.rz.relu.bf16.f32 %0,%1;") R("cvt.rn.f16x2.f32 %0,%1,%2;") R("cvt.rn.relu.bf16x2.f32 %0,%1,%2;")
  H("cvt.rn.satfinite.f16.f32 %0,%1;") R("cvt.rna.tf32.f32 %0,%1;") F("cvt.f32.f16 %0,%10;") R("cvt.rni.s32.f16 %0,%10;") H("cvt.rzi.f16.f16 %0,%10;")
  R("add.f16x2 %0,%7,%8;") R("sub.rn.ftz.f16x2 %0,%7,%8;") R("mul.sat.f16x2 %0,%7,%8;") R("fma.rn.f16x2 %0,%7,%8,%9;") R("fma.rn.relu.f16x2 %0,%7,%8,%9;")
  R("fma.rn.bf16x2 %0,%7,%8,%9;") R("min.f16x2 %0,%7,%8;") R("max.NaN.bf16x2 %0,%7,%8;") R("neg.f16x2 %0,%7;") R("abs.bf16x2 %0,%7;")
  H("mul.f16 %0,%10,%10;") R("set.lt.f16x2.f16x2 %0,%7,%8;") R("set.geu.u32.f16x2 %0,%7,%8;")
  R("{.reg .pred p,q; setp.gt.f16x2 p|q,%7,%8; selp.u32 %0,1,0,p; @q add.u32 %0,%0,2;}")
  R("{.reg .f16 low,high; mov.b32 {low,high},%7; add.f16 low,low,high; mov.b32 %0,{high,low};}")
}

int main() {
  Row *rows;
  cudaMallocManaged(&rows, MOST_ROWS * sizeof(Row));
  memset(rows, 0, MOST_ROWS * sizeof(Row));
  run<<<1, N>>>(rows);
  printf("status %d\n", (int)cudaDeviceSynchronize());
  for (Row *row = rows; row->name[0]; row++) {
    u64 hash = 0;
    for (u64 value : row->values) hash = (hash ^ hash >> 29) * 1000003 + value;
    printf("%016llx %s\n", hash, row->name);
  }
  return 0;
}
