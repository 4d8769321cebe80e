// What inline PTX does across statements and threads. Single instructions are in conformance/.
#include "check.h"

__device__ unsigned addFirst(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __noinline__ unsigned addNext(unsigned a, unsigned b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__global__ void carriesCrossCalls(int words) {
  unsigned sum[4] = {addFirst(~0u, threadIdx.x % 2)};
  for (int i = 1; i < words; i++) sum[i] = addNext(i < 3 ? ~0u : 5, 0);
  CHECK(threadIdx.x % 2 ? sum[2] == 0 && sum[3] == 6 : sum[2] == ~0u && sum[3] == 5);
}

__global__ void registersCrossStatements() {
  unsigned r = 0;
  asm volatile("{ .reg .pred odd; .reg .b32 bit;");
  asm volatile("and.b32 bit, %0, 1; setp.eq.u32 odd, bit, 1;" ::"r"(threadIdx.x));
  __syncthreads();
  asm volatile("@odd mov.u32 %0, 7; /* a comment; */ }" : "+r"(r));
  CHECK(r == threadIdx.x % 2 * 7);
  asm("{ .reg .b32 t; mov.b32 t, 1; { .reg .b32 t; mov.b32 t, 2; } mov.b32 %0, t; }" : "=r"(r));
  CHECK(r == 1);
  asm("{ bra SKIP%=; mov.b32 %0, 9; // not run\n SKIP%=: }" : "+r"(r));
  CHECK(r == 1);
}

__global__ void operandsOfEveryType(double* memory) {
  double* next;
  long long wide;
  float x = threadIdx.x;
  asm("add.u64 %0, %1, %2;" : "=l"(next) : "l"(memory), "n"(8));
  asm("mov.s64 %0, %1;" : "=l"(wide) : "n"(-3));
  asm volatile("" : "+f"(x)::"memory");
  CHECK(next == memory + 1 && wide == -3 && x == threadIdx.x);
  float power, root;
  asm("ex2.approx.ftz.f32 %0, %2; rsqrt.approx.f32 %1, %2;" : "=f"(power), "=f"(root) : "f"(4.f));
  CHECK(fabsf(power - 16) < 1e-5f && fabsf(root - 0.5f) < 1e-6f);
  unsigned warp, bytes, unit, units;
  asm("mov.u32 %0, %%warpid; mov.u32 %1, %%dynamic_smem_size;" : "=r"(warp), "=r"(bytes));
  asm("mov.u32 %0, %%smid; mov.u32 %1, %%nsmid;" : "=r"(unit), "=r"(units));
  CHECK(warp == threadIdx.x / 32 && bytes == 48 && unit < units);
}

#define READ_LANE(to) asm volatile("mov.u32 %0, %laneid;" : "=r"(to))

__global__ void percentSignsMayBeSingle() {
  unsigned lane, below;
  READ_LANE(lane);
  asm("{ .reg .u32 %r0;"  // A register, not an operand.
      "mov.u32 %r0, %lanemask_lt; popc.b32 %0, %r0; }"
      : "=r"(below));
  CHECK(lane == threadIdx.x % 32 && below == lane);
}

__device__ __noinline__ void leaveIf(bool condition) {
  if (condition) asm volatile("exit;");
}

__global__ void exitsCountAsArrived() {
  leaveIf(threadIdx.x % 4 != 0);
  CHECK(__syncthreads_count(1) == 16);
}

__global__ void warpsHandOver() {
  __shared__ int slots[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int round = 0; round < 5 && warp < 2; round++) {
    if (warp == 1) {
      slots[lane] = round + lane;
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      CHECK(slots[31 - lane] == round + 31 - lane);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

__device__ unsigned turn;

__global__ void blocksTakeTurns() {
  unsigned seen;
  do asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(&turn) : "memory");
  while (seen != gridDim.x - 1 - blockIdx.x);
  asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(&turn) : "memory");
}

__device__ void stopIf(bool condition) {
  if (condition) asm volatile("no.such.instruction;");
}

__global__ void unreachedTextIsHarmless() { stopIf(warpSize != 32); }

int main() {
  carriesCrossCalls<<<1, 8>>>(4);
  registersCrossStatements<<<1, 8>>>();
  operandsOfEveryType<<<4, 64, 48>>>((double*)64);
  percentSignsMayBeSingle<<<1, 40>>>();
  exitsCountAsArrived<<<1, 64>>>();
  warpsHandOver<<<3, 96>>>();
  blocksTakeTurns<<<3, 1>>>();
  unreachedTextIsHarmless<<<1, 1>>>();
  return finish();
}
