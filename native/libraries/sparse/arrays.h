// Views of the arrays that descriptors name, for host code and kernels alike. Index widths and
// element types are run-time facts, so that one routine serves all their combinations.
#pragma once

#pragma GCC visibility push(default)
#include <cusparse.h>
#pragma GCC visibility pop

#include <cuda_bf16.h>

#include <type_traits>

#include "base/data_types.h"

#define ANYWARP_BOTH __host__ __device__

namespace anywarp::sparse {

template <class Real>
struct Complex {
  Real re = 0, im = 0;

  ANYWARP_BOTH Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  ANYWARP_BOTH Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  ANYWARP_BOTH Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  Complex operator/(Complex b) const {
    cuDoubleComplex quotient = cuCdiv({re, im}, {b.re, b.im});
    return {Real(quotient.x), Real(quotient.y)};
  }
  ANYWARP_BOTH bool operator==(Complex b) const { return re == b.re && im == b.im; }
};

template <class T>
ANYWARP_BOTH T conjugate(T x, bool) {
  return x;
}
template <class Real>
ANYWARP_BOTH Complex<Real> conjugate(Complex<Real> x, bool isWanted) {
  return {x.re, isWanted ? -x.im : x.im};
}

// Calls `body` with a zero of the type in which `compute` is done.
template <class Body>
void withType(cudaDataType compute, Body body) {
  if (compute == CUDA_R_64F) return body(0.0);
  if (compute == CUDA_C_32F) return body(Complex<float>());
  if (compute == CUDA_C_64F) return body(Complex<double>());
  body(0.0f);
}

struct Values {
  void* data;
  cudaDataType type;

  // Floats are also read from narrower types, and complex numbers from reals.
  template <class T>
  ANYWARP_BOTH T get(int64_t i) const {
    if constexpr (std::is_same_v<T, float>) {
      if (type == CUDA_R_16F) return static_cast<__half*>(data)[i];
      if (type == CUDA_R_16BF) return static_cast<__nv_bfloat16*>(data)[i];
      if (type == CUDA_R_8I) return static_cast<int8_t*>(data)[i];
    } else if constexpr (std::is_class_v<T>) {
      if (type == CUDA_R_32F || type == CUDA_R_64F) return {static_cast<decltype(T::re)*>(data)[i]};
    }
    return static_cast<T*>(data)[i];
  }

  template <class T>
  ANYWARP_BOTH void set(int64_t i, T value) const {
    if constexpr (std::is_same_v<T, float>) {
      if (type == CUDA_R_16F) return void(static_cast<__half*>(data)[i] = value);
      if (type == CUDA_R_16BF) return void(static_cast<__nv_bfloat16*>(data)[i] = value);
      if (type == CUDA_R_8I) return void(static_cast<int8_t*>(data)[i] = value);
    }
    static_cast<T*>(data)[i] = value;
  }

  // With a `beta` of zero the old value is not read, so it may be anything.
  template <class T>
  ANYWARP_BOTH void update(int64_t i, T added, T beta) const {
    set(i, beta == T() ? added : added + beta * get<T>(i));
  }

  Values from(int64_t i) const {
    return {static_cast<char*>(data) + i * library::bytesOf(type), type};
  }
};

// These count from zero, whatever the program's do.
struct Indices {
  void* data;
  bool isWide;
  int base;

  ANYWARP_BOTH int64_t operator[](int64_t i) const {
    return (isWide ? static_cast<int64_t*>(data)[i] : static_cast<int*>(data)[i]) - base;
  }
  void set(int64_t i, int64_t index) const {
    if (isWide)
      static_cast<int64_t*>(data)[i] = index + base;
    else
      static_cast<int*>(data)[i] = index + base;
  }
  size_t bytes() const { return isWide ? 8 : 4; }
  cusparseIndexType_t type() const { return isWide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I; }
  Indices from(int64_t i) const { return {static_cast<char*>(data) + i * bytes(), isWide, base}; }
};

struct Dense {
  int64_t rows, columns, leading;
  bool isRowMajor;
  Values values;
  bool isConjugated = false;
  int batch = 1;
  int64_t batchStride = 0;

  ANYWARP_BOTH int64_t at(int64_t row, int64_t column) const {
    return isRowMajor ? row * leading + column : row + column * leading;
  }
  template <class T>
  ANYWARP_BOTH T get(int64_t row, int64_t column) const {
    return conjugate(values.get<T>(at(row, column)), isConjugated);
  }
  Dense under(cusparseOperation_t operation) const;
  Dense member(int index) const;
};

// Its lines are rows, or with `isByColumn` columns. So transposing moves nothing.
struct Sparse {
  int64_t rows, columns, count;
  bool isCompressed, isByColumn;
  Indices lines;   // Where each line starts if it is compressed, or else each entry's line.
  Indices places;  // Each entry's place in its line.
  Values values;
  bool isConjugated = false, isUpper = false, hasUnitDiagonal = false;
  int batch = 1;
  int64_t lineStride = 0, entryStride = 0;

  ANYWARP_BOTH int64_t lineCount() const { return isByColumn ? columns : rows; }
  int64_t lineLength() const { return isByColumn ? rows : columns; }
  template <class T>
  ANYWARP_BOTH T get(int64_t entry) const {
    return conjugate(values.get<T>(entry), isConjugated);
  }
  cusparseFormat_t format() const;
  Sparse under(cusparseOperation_t operation) const;
  Sparse member(int index) const;
};

// An alpha or a beta: read at the call, or in stream order from the device.
struct Scalar {
  const void* onDevice;
  alignas(16) char bytes[16];

  template <class T>
  ANYWARP_BOTH T get() const {
    T value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return onDevice ? *static_cast<const T*>(onDevice) : value;
  }
};

}  // namespace anywarp::sparse
