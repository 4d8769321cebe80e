// rsqrt in blocks of several widths, where vector and uniform code must round alike.
#include "check.h"

template <class T>
__global__ void compare(const T* values, T first) {
  T x = values[threadIdx.x], got = rsqrt(x), exact = 1 / sqrt(x);
  if (isfinite(exact)) {
    CHECK(got >= nextafter(exact, T(0)) && got <= nextafter(exact, T(INFINITY)));
  } else {
    CHECK(got == exact || (isnan(got) && isnan(exact)));
  }
  if (x == first) CHECK(got == rsqrt(first));
}

template <class T>
void run(T subnormal) {
  T *values, special[] = {0.7, 0, -0.0, subnormal, INFINITY, -1, NAN};
  cudaMallocManaged(&values, 256 * sizeof(T));
  for (int i = 0; i < 256; i++) values[i] = i < 7 ? special[i] : T(i) / 37;
  for (int threads : {7, 48, 256}) compare<<<1, threads>>>(values, values[0]);
}

int main() {
  run(1e-42f);
  run(1e-320);
  return finish();
}
