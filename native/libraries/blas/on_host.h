// Calls a BLAS routine on the host. Making an Operand checks it, as cuBLAS would.
#pragma once

#include <vector>

#include "base/host_call.h"
#include "base/letters.h"
#include "blas/call.h"

namespace anywarp::blas {

// One of Fortran's arguments, or an array and the leading dimension or step that follows it.
struct Operand {
  enum Kind { Letter, Size, Number, Array, PackedArray };

  template <class Enumeration, class = std::enable_if_t<std::is_enum_v<Enumeration>>>
  Operand(Enumeration value) : kind(Letter), integer(letterOf(value)) {}
  Operand(int64_t size) : kind(Size), integer(size) { require(size >= 0); }
  Operand(const Scalar& scalar) : kind(Number), scalar(scalar) {}
  Operand(Kind kind, const Matrix& array, Shape shape, Access access);

  Kind kind;
  int64_t integer = 0;
  Scalar scalar = {};
  Matrix array = {};
  Shape shape = {0};
  Access access = Access::In;
};

// What a routine may write is known by the pointer's type. Their elements are the call's.
template <class Void>
constexpr Access kAccessOf = std::is_const_v<Void> ? Access::In : Access::InOut;

Operand matrix(const Matrix& array, int64_t rows, int64_t columns, Access access);
Operand vector(const Matrix& array, int64_t n, Access access);

template <class Void>
Operand matrix(Void* start, int64_t rows, int64_t columns, int64_t leading) {
  return matrix({start, {}, leading}, rows, columns, kAccessOf<Void>);
}

template <class Void>
Operand vector(Void* start, int64_t n, int64_t step) {
  return vector({start, {}, step}, n, kAccessOf<Void>);
}

template <class Void>
Operand packed(Void* start, int64_t n) {
  return {Operand::PackedArray, {start, {}, 0}, {n * (n + 1) / 2}, kAccessOf<Void>};
}

// `count` times, with each member of the batch. Strided batches are for host memory only.
void onHost(const Call& call, std::vector<Operand> operands, const char* routine = nullptr,
            int64_t count = 1);

}  // namespace anywarp::blas
