// Checks integer and bit instructions of inline PTX on every pair of edge values, and on random ones.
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

__device__ const u64 EDGES[12] = {0, 1, 7, 31, 32, 64, 300, 0x7fffffff, 0x80000000, 0xffffffff, 1ull << 63, ~0ull};
__device__ u64 input(int edge, int which) { return threadIdx.x < 144 ? EDGES[edge] : mix(3 * threadIdx.x + which); }

__device__ __noinline__ void record(Row *&row, const char *name, u64 value) {
  for (int i = 0; threadIdx.x == 0 && i < 95 && name[i]; i++) row->name[i] = name[i] < ' ' ? ' ' : name[i];
  row++->values[threadIdx.x] = value;
}

// %0 is the result; %1 to %3 are words, %4 to %6 double words, %7 and %8 half words.
#define ROW(T, letter, text) {                                                                 \
  T r;                                                                                         \
  asm(text : "=" letter(r) : "r"(a), "r"(b), "r"(c), "l"(A), "l"(B), "l"(C), "h"(g), "h"(h)); \
  record(row, text, r);                                                                        \
}
#define H(text) ROW(unsigned short, "h", text)
#define R(text) ROW(unsigned, "r", text)
#define L(text) ROW(u64, "l", text)
#define P(text) R("{.reg .pred p,q; " text " selp.u32 %0,1,0,p;}")

__global__ void run(Row *row) {
  int t = threadIdx.x;
  u64 A = input(t % 12, 0), B = input(t / 12, 1), C = input((t + t / 12 * 5) % 12, 2);
  unsigned a = A ^ A >> 32, b = B ^ B >> 32, c = C ^ C >> 32;
  unsigned short g = a ^ a >> 16, h = b ^ b >> 16;
  R("add.sat.s32 %0,%1,%2;") R("sub.sat.s32 %0,%1,%2;") H("sub.s16 %0,%7,%8;") L("add.s64 %0,%4,-5;")
  R("mul.hi.s32 %0,%1,%2;") R("mul.hi.u32 %0,%1,%2;") L("mul.wide.s32 %0,%1,%2;") R("mul.wide.u16 %0,%7,%8;")
  L("mul.hi.u64 %0,%4,%5;") L("mul.hi.s64 %0,%4,%5;") L("mad.lo.s64 %0,%4,%5,%6;") L("mad.wide.u32 %0,%1,%2,%6;")
  R("mad.hi.s32 %0,%1,%2,%3;") R("mad.hi.sat.s32 %0,%1,%2,%3;")
  R("mul24.lo.s32 %0,%1,%2;") R("mul24.hi.u32 %0,%1,%2;") R("mad24.hi.s32 %0,%1,%2,%3;") R("mad24.lo.u32 %0,%1,%2,%3;")
  R("sad.s32 %0,%1,%2,%3;") L("sad.u64 %0,%4,%5,%6;") R("div.u32 %0,%1,%2;") R("rem.s32 %0,%1,-7;") L("div.s64 %0,%4,1000;")
  R("abs.s32 %0,%1;") L("neg.s64 %0,%4;") R("min.s32 %0,%1,%2;") L("max.u64 %0,%4,%5;") H("max.s16 %0,%7,%8;")
  R("popc.b64 %0,%4;") R("clz.b32 %0,%1;") R("clz.b64 %0,%4;") L("brev.b64 %0,%4;") R("cnot.b32 %0,%1;") H("not.b16 %0,%7;")
  R("bfind.s32 %0,%1;") R("bfind.u64 %0,%4;") R("bfind.shiftamt.u32 %0,%1;") R("bfind.shiftamt.s64 %0,%4;")
  R("bfe.u32 %0,%3,%1,%2;") R("bfe.s32 %0,%3,%1,%2;") L("bfe.s64 %0,%6,9,40;") L("bfe.u64 %0,%6,60,8;")
  R("bfi.b32 %0,%3,0x5a5a5a5a,%1,%2;") L("bfi.b64 %0,%4,%5,28,50;")
  R("bmsk.clamp.b32 %0,%1,%2;") R("bmsk.wrap.b32 %0,%1,%2;") R("szext.clamp.s32 %0,%1,%2;") R("szext.wrap.u32 %0,%1,%2;")
  R("fns.b32 %0,%1,3,2;") R("fns.b32 %0,%1,30,-3;") R("fns.b32 %0,%1,2,0;")
  R("lop3.b32 %0,%1,%2,%3,(0xf0 & 0xcc) | 0xaa;") R("lop3.b32 %0,%1,%2,%3,0b00011011;") R("xor.b32 %0,%1,017U;")
  R("shr.s32 %0,%1,%2;") L("shr.u64 %0,%4,%2;") L("shl.b64 %0,%4,%2;") H("shr.s16 %0,%7,5;") R("shr.b32 %0,%1,%2;")
  R("shf.l.wrap.b32 %0,%1,%3,%2;") R("shf.r.wrap.b32 %0,%1,%3,%2;") R("shf.l.clamp.b32 %0,%1,%3,%2;") R("shf.r.clamp.b32 %0,%1,%3,%2;")
  R("prmt.b32 %0,%1,%2,%3;") R("prmt.b32.f4e %0,%1,%2,%3;") R("prmt.b32.b4e %0,%1,%2,%3;") R("prmt.b32.rc8 %0,%1,%2,%3;")
  R("prmt.b32.ecl %0,%1,%2,%3;") R("prmt.b32.ecr %0,%1,%2,%3;") R("prmt.b32.rc16 %0,%1,%2,%3;")
  R("dp4a.u32.s32 %0,%1,%2,%3;") R("dp4a.s32.s32 %0,%1,%2,%3;") R("dp2a.hi.s32.u32 %0,%1,%2,%3;") R("dp2a.lo.u32.u32 %0,%1,%2,%3;")
  R("sub.cc.u32 %0,%1,%2; subc.u32 %0,%3,0;") L("sub.cc.u64 %0,%4,%5; subc.cc.u64 %0,%5,%6; subc.u64 %0,%0,0;")
  R("mad.lo.cc.u32 %0,%1,%2,%3; madc.hi.cc.u32 %0,%1,%2,%3; addc.u32 %0,%0,0;")
  R("sub.cc.u32 %0,%1,%2; addc.u32 %0,0,0;") R("add.cc.u32 %0,%1,%2; subc.u32 %0,0,0;")
  P("setp.lt.s32 p,%1,%2;") P("setp.hs.u64 p,%4,%5;") P("setp.le.u16 p,%7,%8;") P("setp.ne.b32 q|p,%1,%2;")
  P("setp.gt.s32 q,%3,0; setp.lo.xor.u32 p,%1,%2,!q;") P("setp.eq.s32 p,%1,0; not.pred q,p; or.pred p,q,0;")
  R("set.ge.u32.s32 %0,%1,%2;") R("set.lt.f32.u64 %0,%4,%5;") R("slct.b32.s32 %0,%1,%2,%3;")
  L("cvt.s64.s32 %0,%1;") R("cvt.s32.s8 %0,%1;") R("cvt.u32.u16 %0,%7;") R("cvt.s8.s32 %0,%1;") L("cvt.u64.s16 %0,%7;")
  R("cvt.sat.u8.s32 %0,%1;") R("cvt.sat.s32.u64 %0,%4;") H("cvt.sat.s16.s64 %0,%4;") L("cvt.sat.u64.s32 %0,%1;")
  R("cvt.pack.sat.s16.s32 %0,%1,%2;") R("cvt.pack.sat.u8.s32.b32 %0,%1,%2,%3;") R("cvt.pack.sat.s4.s32.b32 %0,%1,%2,%3;")
  L("mov.b64 %0,{%1,%2};") R("mov.b64 {_,%0},%4;") R("{.reg .b8 x<4>; mov.b32 {x0,x1,x2,x3},%1; mov.b32 %0,{x3,x0,x1,x2};}")
  R("{.reg .b32 n; .reg .pred p; mov.b32 n,%1; mov.b32 %0,0; again: shr.u32 n,n,3; add.u32 %0,%0,1; setp.ne.u32 p,n,0; @p bra again;}")
  R("vadd.u32.u32.u32.add %0,%1.b1,%2.h1,%3;") R("vsub.s32.s32.s32.sat %0,%1,%2;") R("vabsdiff.s32.s32.s32.add %0,%1,%2,%3;")
  R("vmin.s32.s32.s32.min %0,%1,%2,%3;") R("vmax.u32.u32.u32.max %0,%1,%2,%3;")
  R("vshl.u32.u32.u32.clamp.add %0,%1,%2,%3;") R("vshr.u32.u32.u32.clamp.add %0,%1,%2,%3;") R("vshr.s32.s32.u32.wrap %0,%1,%2;")
  R("vset.s32.u32.lt %0,%1,%2;") R("vmad.s32.s32.u32 %0,%1.h0,%2.b2,%3;") R("vmad.u32.u32.u32.shr7 %0,%1.h1,%2.h0,%3;")
  R("vabsdiff4.u32.u32.u32.add %0,%1,%2,%3;") R("vabsdiff4.u32.s32.s32 %0,%1,%2,%3;") R("vadd4.s32.s32.s32.sat %0,%1,%2,%3;")
  R("vsub4.u32.u32.u32.sat %0.b20,%1.b0123,%2,%3;") R("vavrg4.s32.s32.s32 %0,%1,%2,%3;") R("vset4.u32.u32.ge %0,%1,%2,%3;")
  R("vmin2.s32.s32.s32 %0,%1,%2,%3;") R("vmax2.u32.u32.u32.add %0,%1.h01,%2,%3;") R("vadd2.u32.u32.u32.sat %0.h1,%1,%2,%3;")
  R("mov.u32 %0,%%lanemask_le;") R("mov.u32 %0,%%lanemask_gt;") R("mov.u32 %0,%%lanemask_ge;") R("mov.u32 %0,%%lanemask_eq;")
  R("mov.u32 %0,%%tid.x;") R("mov.u32 %0,%%ntid.x;") R("mov.u32 %0,%%nctaid.z;") R("mov.u32 %0,WARP_SZ;")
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
