// Cross builds use another C++ library, whose overloads device code must find all the same.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <thread>
#include <tuple>

#define GIVES(T, call) static_assert(std::is_same<decltype(call), T>::value, #call)

__host__ __device__ float either(float x) { return std::exp(x - x) + std::abs(-x) + fmax(x, 0.f); }

__global__ void overloads(float x, int n, float* out) {
  GIVES(float, sin(x));
  GIVES(float, std::pow(x, x));
  GIVES(float, abs(x));
  GIVES(double, std::sqrt(n));
  GIVES(double, pow(x, 2.0));
  int exponent;
  std::array<float, 2> pair = {std::floor(x), std::frexp(x, &exponent)};
  out[0] = either(x) + pair[0] + pair[1] + exponent;
  out[1] = std::max(std::sqrt(n), 1.0) + pow(n, 2) + std::abs(-n) + std::fma(x, x, x);
  out[2] = std::isnan(x) + isinf(std::numeric_limits<float>::infinity() * x) + signbit(-x);
  out[3] = std::hypot(3.f, float(n)) + std::log2(float(n)) + std::get<1>(std::make_tuple(n, x));
}

int main() {
  float* out;
  cudaMallocManaged(&out, 16);
  std::thread([=] { overloads<<<1, 1>>>(2.5f, 4, out); }).join();
  cudaDeviceSynchronize();
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception& error) {
    std::cout << error.what() << " " << out[0] << " " << out[1] << " " << out[2] << " " << out[3];
  }
}
