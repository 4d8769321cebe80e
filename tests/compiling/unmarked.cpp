// Kernels under -fsycl, where no function is marked and CUDA's names are free.
#include <anywarp/single_pass.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <iostream>
#include <memory>
#include <stdexcept>

namespace runtime {
#include <cuda_runtime_api.h>
}
struct float4 {
  int dim3, threadIdx;
};

float rootOnDevice(float) ANYWARP_DEVICE_LIBRARY(rsqrtf);
ANYWARP_EXTERNAL float inAnotherFile(std::array<float, 3> values);

template <class F>
ANYWARP_KERNEL ANYWARP_PARAMETER(0, F) void run(F f, int offset) {
  f(__anywarp_thread_x() + offset);
}

template <class F>
void launch(int threads, F f) {
  int offset = 0;
  void* arguments[] = {&f, &offset};
  runtime::cudaLaunchKernel((const void*)run<F>, 1, threads, arguments, 64);
  runtime::cudaDeviceSynchronize();
}

float inverseRoot(float x) {
  if (!anywarp::is_device() && x < 0) throw std::domain_error("negative");
  if (anywarp::is_device()) return rootOnDevice(x);
  std::cout << "host ";
  return 1 / std::sqrt(x);
}

int main() {
  launch(1, [](int) { printf("%g %g\n", inverseRoot(4), inAnotherFile({1, 2, 3})); });
  auto owner = std::make_shared<int>();
  float4 own{5, 6};
  launch(1, [owner, own](int) {
    std::complex<float> z(own.dim3, 12);
    printf("%d %g\n", std::max(own.dim3, own.threadIdx), std::abs(z * z));
  });
  std::array<int, 9> table{7, 8};
  launch(2, [=](int i) {
    ANYWARP_SHARED int fixed[2];
    extern ANYWARP_SHARED int dynamic[];
    fixed[i] = table[i], dynamic[0] = 0;
    __anywarp_barrier();
    __atomic_fetch_add(dynamic, fixed[1 - i], __ATOMIC_RELAXED);
    __anywarp_barrier();
    if (i == 0) printf("%d\n", dynamic[0]);
  });
  std::cout << inverseRoot(16) << ' ' << owner.use_count() << ' ' << SYCL_LANGUAGE_VERSION << '\n';
}
