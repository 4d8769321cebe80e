// Every atomic, on global and on shared memory, under contention.
#include "device_check.h"

struct Cells {
  int sum, low, high, swapped, tickets, owner;
  unsigned up, down, bits, cleared, flipped, unsignedHigh;
  unsigned long long wideSum, wideHigh, wideProduct;
  long long wideLow;
  float real, realSwapped;
  double precise;
  unsigned short halves[2];
  int winners, swappedOut, ticketSum;
};

__device__ void contend(Cells* c, int t) {
  atomicAdd(&c->sum, t), atomicSub_block(&c->sum, 2 * t);
  atomicMin(&c->low, 7 - t), atomicMax_system(&c->high, t - 7);
  atomicMax(&c->unsignedHigh, t == 3 ? 0x80000000u : unsigned(t));
  atomicAdd(&c->swappedOut, atomicExch(&c->swapped, t));
  atomicAdd(&c->ticketSum, atomicAdd(&c->tickets, 1));
  if (atomicCAS(&c->owner, 0, t + 1) == 0) atomicAdd(&c->winners, 1);
  atomicInc(&c->up, 6), atomicDec(&c->down, 6);
  atomicOr(&c->bits, 1u << t % 20), atomicXor(&c->flipped, t),
      atomicAnd(&c->cleared, ~(1u << t % 8));
  atomicAdd(&c->wideSum, 1ull << 31), atomicMax(&c->wideHigh, (unsigned long long)t << 40);
  atomicMin(&c->wideLow, -((long long)t << 40));
  atomicAdd(&c->real, 0.5f), atomicAdd(&c->precise, 0x1p-40), atomicExch(&c->realSwapped, 2.5f);
  for (unsigned long long seen = 0, was;
       (was = atomicCAS(&c->wideProduct, seen, seen * 3 + 1)) != seen;)
    seen = was;
  for (unsigned short seen = 0, was;
       (was = atomicCAS(&c->halves[t & 1], seen, seen + 1 + t % 2)) != seen;)
    seen = was;
}

__global__ void inGlobal(Cells* cells) { contend(cells, blockIdx.x * blockDim.x + threadIdx.x); }
__global__ void inShared(Cells* cells) {
  __shared__ Cells own;
  if (threadIdx.x == 0) own = *cells;
  __syncthreads();
  contend(&own, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) *cells = own;
}

void check(void (*kernel)(Cells*), int blocks, int threads) {
  Cells& c = *zeroed<Cells>(1);
  c.cleared = 0xfff;
  kernel<<<blocks, threads>>>(&c);
  OK(cudaDeviceSynchronize());
  int n = blocks * threads, triangle = n * (n - 1) / 2;
  unsigned long long product = 0;
  unsigned flipped = 0;
  for (int t = 0; t < n; t++) product = product * 3 + 1, flipped ^= t;
  TRUE(c.sum == -triangle && c.low == 8 - n && c.high == n - 8 && c.unsignedHigh == 0x80000000u);
  TRUE(c.swappedOut + c.swapped == triangle && c.ticketSum == triangle && c.winners == 1);
  TRUE(c.up == n % 7 && c.down == (7 - n % 7) % 7);
  TRUE(c.bits == 0xfffff && c.flipped == flipped && c.cleared == 0xf00);
  TRUE(c.wideSum == (unsigned long long)n << 31 && c.wideHigh == (n - 1ull) << 40);
  TRUE(c.wideLow == -((n - 1ll) << 40) && c.wideProduct == product);
  TRUE(c.real == n / 2.f && c.precise == n * 0x1p-40 && c.realSwapped == 2.5f);
  TRUE(c.halves[0] == n / 2 && c.halves[1] == n);
}

__global__ void scopedBuiltins(int* cell, long long* wide) {
  const int order = __NV_ATOMIC_ACQ_REL, scope = __NV_THREAD_SCOPE_DEVICE;
  __nv_atomic_store_n(cell, 5, __NV_ATOMIC_RELEASE, scope);
  CHECK(__nv_atomic_fetch_add(cell, 2, order, scope) == 5 &&
        __nv_atomic_fetch_max(cell, 9, order) == 7);
  __nv_atomic_xor(cell, 3, order, scope);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, scope);
  CHECK(__nv_atomic_load_n(cell, __NV_ATOMIC_ACQUIRE, scope) == 10);
  long long expected = 1;
  CHECK(!__nv_atomic_compare_exchange_n(wide, &expected, 4, false, order, __NV_ATOMIC_RELAXED,
                                        scope));
  CHECK(
      __nv_atomic_compare_exchange_n(wide, &expected, 4, false, order, __NV_ATOMIC_RELAXED, scope));
  CHECK(__nv_atomic_exchange_n(wide, 6, order, scope) == 4 && *wide == 6);
}

int main() {
  check(inGlobal, 99, 70);
  check(inShared, 1, 250);
  RUN(scopedBuiltins<<<1, 1>>>(zeroed<int>(1), zeroed<long long>(1)));
  return finish();
}
