// A device function that is one of Vortex's instructions there, and plain code elsewhere.
#include <anywarp/vortex.h>

#include <cstdio>

// czero.eqz: `value`, or zero if `keep` is.
__device__ long keep_if(long value, long keep) {
  if (anywarp::target_is(anywarp::target::vortex))
    return anywarp::vortex::instruction<0x33, 5, 7>(value, keep);
  return keep ? value : 0;
}

__global__ void sum_odd(unsigned long long* sum) {
  atomicAdd(sum, keep_if(threadIdx.x, threadIdx.x % 2));
}

int main() {
  unsigned long long* sum;
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = 0;
  sum_odd<<<1, 100>>>(sum);
  if (cudaDeviceSynchronize()) return 1;
  printf("the odd numbers below 100 add up to %llu\n", *sum);
}
