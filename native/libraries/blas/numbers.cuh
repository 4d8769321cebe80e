// Arithmetic for the kernels. Each is a template on the type T that it computes in, while the
// types in memory are arguments, which keeps the kernels few.
#pragma once

#include <cuda_fp8.h>

#include <climits>

#include "base/library.h"
#include "blas/kernels.h"

#define DEVICE __device__ __forceinline__

namespace anywarp::blas {

template <class R>
struct Complex {
  R re, im;

  DEVICE Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
  DEVICE Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
  DEVICE Complex operator*(Complex z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }
};

// clang-format off
template <class R> DEVICE R realPart(R x) { return x; }
template <class R> DEVICE R realPart(Complex<R> z) { return z.re; }
template <class R> DEVICE R imaginaryPart(R) { return 0; }
template <class R> DEVICE R imaginaryPart(Complex<R> z) { return z.im; }
template <class R> DEVICE R conjugated(R x, bool = true) { return x; }
template <class R> DEVICE Complex<R> conjugated(Complex<R> z, bool wanted = true) {
  return {z.re, wanted ? -z.im : z.im};
}
template <class T> DEVICE bool isZero(T x) { return realPart(x) == 0 && imaginaryPart(x) == 0; }

template <class T> struct Traits { using Real = T; };
template <class R> struct Traits<Complex<R>> { using Real = R; };
template <class T> using Real = typename Traits<T>::Real;
template <class T> constexpr bool kIsComplex = sizeof(T) != sizeof(Real<T>);
// clang-format on

template <class T>
DEVICE T load(const void* start, cudaDataType type, int64_t index) {
  if constexpr (std::is_same_v<T, float>) {
    auto bits16 = static_cast<const uint16_t*>(start);
    auto bits8 = static_cast<const uint8_t*>(start);
    if (type == CUDA_R_16F) return narrow::HalfFormat::widen(bits16[index]);
    if (type == CUDA_R_16BF) return narrow::BfloatFormat::widen(bits16[index]);
    if (type == CUDA_R_8F_E4M3) return narrow::E4M3::decode(bits8[index]);
    if (type == CUDA_R_8F_E5M2) return narrow::E5M2::decode(bits8[index]);
    if (type == CUDA_R_32I) return static_cast<const int*>(start)[index];
  }
  if constexpr (sizeof(T) == 4)
    if (type == CUDA_R_8I) return static_cast<const int8_t*>(start)[index];
  return static_cast<const T*>(start)[index];
}

template <class T>
DEVICE void store(const void* start, cudaDataType type, int64_t index, T value) {
  if constexpr (std::is_same_v<T, float>) {
    if (type != CUDA_R_32F) {
      auto bits16 = (uint16_t*)start;
      auto bits8 = (uint8_t*)start;
      if (type == CUDA_R_16F) bits16[index] = narrow::HalfFormat::round(value);
      if (type == CUDA_R_16BF) bits16[index] = narrow::BfloatFormat::round(value);
      if (type == CUDA_R_8F_E4M3) bits8[index] = narrow::E4M3::encode(value);
      if (type == CUDA_R_8F_E5M2) bits8[index] = narrow::E5M2::encode(value);
      if (type == CUDA_R_8I) bits8[index] = int(rintf(fminf(fmaxf(value, -128), 127)));
      if (type == CUDA_R_32I) ((int*)start)[index] = int(rintf(value));
      return;
    }
  }
  ((T*)start)[index] = value;
}

// A Scalar for a kernel, where a device may lack doubles.
template <class T>
struct Factor {
  Factor() = default;
  Factor(const Scalar& scalar) : device(scalar.device), type(scalar.type) {
    if constexpr (kIsComplex<T>) {
      value = {Real<T>(scalar.real), Real<T>(scalar.imaginary)};
    } else {
      value = std::is_integral_v<T> ? T(int(scalar.real)) : T(scalar.real);
    }
  }

  DEVICE T get() const {
    if (!device) return value;
    if constexpr (kIsComplex<T>)
      if (!isComplex(type)) return {*static_cast<const Real<T>*>(device), 0};
    return load<T>(device, type, 0);
  }

  const void* device;
  cudaDataType type;
  T value;
};

// Calls `action` with a value of the type that `arithmetic` names. Integers wrap, so are unsigned.
template <bool kTakesIntegers = false, class Action>
void withArithmetic(cudaDataType arithmetic, Action action) {
  if (arithmetic == CUDA_R_32F) action(float());
  if (arithmetic == CUDA_R_64F) action(double());
  if (arithmetic == CUDA_C_32F) action(Complex<float>());
  if (arithmetic == CUDA_C_64F) action(Complex<double>());
  if constexpr (kTakesIntegers)
    if (arithmetic == CUDA_R_32I) action(unsigned());
}

constexpr int64_t partsOf(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

inline dim3 gridOf(int64_t blocks) {
  if (blocks > INT_MAX) refuse("a cuBLAS call on this many matrices");
  return unsigned(blocks);
}

// Which tile of which member of the batch a block works on.
struct Tile {
  DEVICE Tile(int64_t m, int64_t n, int height, int width) {
    unsigned down = partsOf(m, height), across = partsOf(n, width);
    row = int64_t(blockIdx.x % down) * height;
    column = int64_t(blockIdx.x / down % across) * width;
    member = blockIdx.x / down / across;
  }

  static dim3 grid(int64_t m, int64_t n, int64_t count, int height, int width) {
    return gridOf(partsOf(m, height) * partsOf(n, width) * count);
  }

  int64_t row, column, member;
};

}  // namespace anywarp::blas
