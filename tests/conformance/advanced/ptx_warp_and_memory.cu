// Checks inline PTX that exchanges between lanes, touches memory, synchronises or multiplies matrices.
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

// Factors whose products and sums are exact.
__device__ unsigned any(int i) { return mix(threadIdx.x * 8 + i); }
__device__ unsigned halves(int i) { return any(i) & 0x86008600 | 0x40004000; }
__device__ unsigned bfloats(int i) { return any(i) & 0x80c080c0 | 0x40004000; }
__device__ unsigned floats(int i) { return any(i) & 0x80c01fff | 0x40000000; }

__device__ __noinline__ void record(Row *&row, const char *name, u64 value) {
  for (int i = 0; threadIdx.x == 0 && i < 95 && name[i]; i++) row->name[i] = name[i] < ' ' ? ' ' : name[i];
  row++->values[threadIdx.x] = value;
}

// %0 is the result; %1 and %2 are random words, %3 is the thread's 16 bytes of shared memory and %4 of global memory.
#define R(text) {                                                                                 \
  unsigned r;                                                                                     \
  tile[t] = make_uint4(a, b, a ^ b, a + b), memory[t] = make_uint4(b, a, a * b, ~a);              \
  __syncthreads();                                                                                \
  asm volatile("{.reg .pred p,q; .reg .b32 x,y,z,w; " text "}" : "=r"(r)                         \
               : "r"(a), "r"(b), "r"(address), "l"(memory + t) : "memory");                       \
  __syncthreads();                                                                                \
  record(row, text, (u64)r << 32 | digest(tile[t]) + 3 * digest(memory[t]));                      \
}
#define ALL " mad.lo.u32 %0,x,31,y; mad.lo.u32 %0,%0,31,z; mad.lo.u32 %0,%0,31,w;"
#define ODD "and.b32 x,%1,1; setp.ne.u32 q,x,0; "
#define FLAG " @p not.b32 %0,%0;"
// %0 to %3 accumulate; %4 to %9 are the factors.
#define MMA(T, letter, word, text) {                                                              \
  T d[4] = {T(t % 5), T(t % 7), T(t % 3), T(t % 11)};                                             \
  asm(text : "+" letter(d[0]), "+" letter(d[1]), "+" letter(d[2]), "+" letter(d[3])               \
      : "r"(word(0)), "r"(word(1)), "r"(word(2)), "r"(word(3)), "r"(word(4)), "r"(word(5)));      \
  record(row, text, (long long)(((d[0] * 31.0 + d[1]) * 31 + d[2]) * 31 + d[3]) );                \
}
#define WHOLE " {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
#define SHORT " {%0,%1,%2,%3},{%4,%5},{%8},{%0,%1,%2,%3};"
#define SMALL " {%0,%1},{%4},{%8},{%0,%1};"

__device__ uint4 memory[N];
__device__ unsigned digest(uint4 v) { return ((v.x * 31 + v.y) * 31 + v.z) * 31 + v.w; }

__global__ void run(Row *row) {
  __shared__ uint4 tile[N];
  int t = threadIdx.x;
  unsigned a = mix(t), b = mix(t + N), address = __cvta_generic_to_shared(tile + t);
  R("shfl.sync.up.b32 %0|p,%1,3,0x1800,-1;" FLAG) R("shfl.sync.down.b32 %0|p,%1,5,20,-1;" FLAG) R("shfl.sync.up.b32 %0|p,%1,2,6,-1;" FLAG)
  R("shfl.sync.bfly.b32 %0|p,%1,%2,0x101f,-1;" FLAG) R("shfl.sync.idx.b32 %0|p,%1,%2,0x180b,0xffffffff;" FLAG)
  R(ODD "vote.sync.ballot.b32 %0,!q,-1;") R(ODD "vote.sync.any.pred p,q,-1; selp.u32 %0,1,0,p;")
  R(ODD "vote.sync.all.pred p,q,-1; selp.u32 %0,1,0,p;") R("setp.eq.u32 q,%1,0; vote.sync.uni.pred p,q,-1; selp.u32 %0,1,0,p;")
  R("and.b32 x,%1,7; match.any.sync.b32 %0,x,-1;") R("mov.u32 x,%%tid.x; div.u32 x,x,48; match.all.sync.b32 %0|p,x,-1; @p sub.u32 %0,%0,9;")
  R("redux.sync.add.s32 %0,%1,-1;") R("redux.sync.min.s32 %0,%1,-1;") R("redux.sync.max.u32 %0,%1,-1;") R("redux.sync.xor.b32 %0,%1,-1;")
  R("bar.warp.sync -1; activemask.b32 %0;") R(ODD "bar.red.popc.u32 %0,0,q;") R(ODD "barrier.red.or.pred p,1,!q; selp.u32 %0,1,0,p;")
  R("ld.shared.v4.u32 {x,y,z,w},[%3];" ALL) R("ld.volatile.shared.s8 %0,[%3+5];") R("ld.global.nc.L2::128B.u16 %0,[%4+6];")
  R("ld.relaxed.gpu.v4.b32 {x,y,z,w},[%4];" ALL) R("ld.acquire.gpu.global.u32 %0,[%4+12];") R("add.u32 x,%3,16; ld.shared.u32 %0,[x+-8];")
  R("st.shared.v2.u32 [%3+8],{%2,7}; mov.b32 %0,0;") R("st.release.sys.u8 [%4+3],%1; membar.gl; fence.acq_rel.cta; ld.cv.u32 %0,[%4];")
  R("{.reg .u64 g; cvt.u64.u32 g,%3; cvta.shared.u64 g,g; isspacep.shared p,g; ld.u32 %0,[g+4];}" FLAG)
  R("isspacep.global p,%4; prefetch.global.L2 [%4]; nanosleep.u32 1; selp.u32 %0,1,0,p;")
  R("atom.global.add.u32 %0,[%4],%1;") R("atom.shared.max.s32 %0,[%3],%2;") R("atom.acq_rel.gpu.cas.b32 %0,[%4],%2,%1;")
  R("atom.inc.u32 %0,[%4],%1;") R("atom.dec.u32 %0,[%4],%1;") R("atom.exch.b32 %0,[%4+4],5; red.shared.xor.b32 [%3],%2;")
  R("st.f32 [%4],1.5; red.global.add.f32 [%4],0f40000000; ld.b32 %0,[%4];")
  R("mov.b32 x,0x3c004100; st.b32 [%4],x; atom.add.noftz.f16x2 %0,[%4],x;")
  R("cp.async.cg.shared.global [%3],[%4],16; cp.async.commit_group; cp.async.wait_group 0; mov.b32 %0,0;")
  R("and.b32 %0,%1,7; cp.async.ca.shared.global [%3],[%4],8,%0; cp.async.wait_all;")
  R(ODD "cp.async.ca.shared.global [%3+4],[%4],4,q; cp.async.wait_all; mov.b32 %0,0;")
  R("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0},[%3];") R("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {x,y,z,w},[%3];" ALL)
  R("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {x,y,z,w},[%3];" ALL) R("movmatrix.sync.aligned.m8n8.trans.b16 %0,%1;")
  R("{.reg .b64 s; mbarrier.init.shared.b64 [%3],2; mbarrier.arrive.shared.b64 s,[%3]; mbarrier.test_wait.shared.b64 p,[%3],s;"
    "mbarrier.arrive.shared.b64 _,[%3]; mbarrier.test_wait.shared.b64 q,[%3],s; selp.u32 %0,1,0,p; @q add.u32 %0,%0,2;"
    "mbarrier.inval.shared.b64 [%3]; st.shared.u64 [%3],0;}")
  MMA(float, "f", halves, "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" WHOLE)
  MMA(float, "f", halves, "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32" SHORT)
  MMA(unsigned, "r", halves, "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1},{%4,%5},{%8},{%6,%7};")
  MMA(float, "f", bfloats, "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32" WHOLE)
  MMA(float, "f", floats, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32" WHOLE)
  MMA(float, "f", floats, "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32" SHORT)
  MMA(int, "r", any, "mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32" WHOLE)
  MMA(int, "r", any, "mma.sync.aligned.m8n8k16.row.col.satfinite.s32.s8.s8.s32" SMALL)
  MMA(int, "r", any, "mma.sync.aligned.m16n8k32.row.col.s32.u4.s4.s32" SHORT)
  MMA(int, "r", any, "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc" WHOLE)
  MMA(double, "d", any, "{.reg .f64 a,b; cvt.rn.f64.s8 a,%4; cvt.rn.f64.s8 b,%5; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{a},{b},{%2,%3};}")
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
