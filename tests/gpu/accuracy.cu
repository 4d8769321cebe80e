// Compares the float functions that a GPU computes with its own instructions to the double ones,
// on a GPU for every float, and elsewhere for a sample. The bounds are CUDA's.
#include <anywarp/specialize.h>

#include <cstdio>

template <class Narrow, class Wide>
__global__ void measure(Narrow narrow, Wide wide, int* worst) {
  bool isCpu = anywarp::target_is(anywarp::target::cpu);
  unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  float most = 0;
  for (unsigned high = 0; high < 1 << 16; high += isCpu ? 1021 : 1) {
    float x = __uint_as_float(first << 16 | high), found = narrow(x);
    double exact = wide(x);
    if (found == float(exact) || (isnan(found) && isnan(exact))) continue;
    float ulps = fabs(found - exact) / ldexp(1.0, max(ilogb(exact), -126) - 23);
    most = isnan(ulps) ? INFINITY : fmaxf(most, ulps);
  }
  atomicMax(worst, __float_as_int(most));
}

int main() {
  float* worst;
  cudaMallocManaged(&worst, sizeof *worst);
  bool right = true;
#define CHECK(name, bound)                                                           \
  *worst = 0;                                                                        \
  measure<<<256, 256>>>([] __device__(float x) { return name##f(x); },               \
                        [] __device__(double x) { return name(x); }, (int*)worst);   \
  right &= !cudaGetLastError() && !cudaDeviceSynchronize() && *worst <= bound + 0.5; \
  fprintf(stderr, #name "f: %.2f ulps\n", *worst);
  // CUDA counts from the correctly rounded result, which may itself be half an ulp off.
  CHECK(exp, 2)
  CHECK(exp2, 2)
  CHECK(tanh, 2)
  CHECK(rsqrt, 2)
  puts(right ? "ok" : "wrong");
}
