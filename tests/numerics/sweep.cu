// sweep STRIDE: compares each float function with the double one, on every STRIDE-th float.
// Prints the largest error in last places, and the most steps from the rounded double.
#include <cstdio>
#include <cstdlib>

#define FUNCTIONS(X)                                                                            \
  X(rsqrt) X(cbrt) X(rcbrt) X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p)   \
  X(sin) X(cos) X(tan) X(sinpi) X(cospi) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh)        \
  X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(erfcx) X(erfinv) X(erfcinv) X(normcdf)            \
  X(normcdfinv) X(tgamma) X(cyl_bessel_i0) X(cyl_bessel_i1)

const int BLOCK = 256, BLOCKS = 64;

struct Worst {
  float error, at;
  unsigned steps;
};

__device__ unsigned ordinal(float x) {
  unsigned size = __float_as_uint(fabsf(x));
  return x != x ? 0 : x < 0 ? 0x80000000 - size : 0x80000000 + size;
}

template <class Function>
__global__ void sweep(Function function, unsigned stride, Worst* out) {
  unsigned thread = blockIdx.x * BLOCK + threadIdx.x;
  Worst worst = {};
  for (long long start = 0; start < 1ll << 32; start += 1ll * BLOCK * BLOCKS * stride) {
    float x = __uint_as_float(start + thread * stride), got = function(x);
    double exact = function(double(x));
    int exponent = max(__double2hiint(exact) >> 20 & 0x7ff, 1023 - 126);
    float error = fabs(got - exact) * __hiloint2double((2046 + 23 - exponent) << 20, 0);
    if (isfinite(got) && error > worst.error) worst.error = error, worst.at = x;
    worst.steps = max(worst.steps, __usad(ordinal(got), ordinal(exact), 0));
  }
  out[thread] = worst;
}

template <class Function>
void report(const char* name, Function function, unsigned stride) {
  Worst *each, worst = {};
  cudaMallocManaged(&each, BLOCK * BLOCKS * sizeof(Worst));
  sweep<<<BLOCKS, BLOCK>>>(function, stride, each);
  if (cudaGetLastError() || cudaDeviceSynchronize()) exit(1);
  for (int i = 0; i < BLOCK * BLOCKS; i++) {
    if (each[i].error > worst.error) worst.error = each[i].error, worst.at = each[i].at;
    worst.steps = max(worst.steps, each[i].steps);
  }
  printf("%s %.2f %u %a\n", name, worst.error, worst.steps, worst.at);
  fflush(stdout);
  cudaFree(each);
}

#define DEFINE(name)                                                \
  struct name##Function {                                           \
    __device__ float operator()(float x) { return name##f(x); }     \
    __device__ double operator()(double x) { return name(x); }      \
  };
FUNCTIONS(DEFINE)

int main(int, char** argv) {
#define REPORT(name) report(#name, name##Function(), atoi(argv[1]));
  FUNCTIONS(REPORT)
}
