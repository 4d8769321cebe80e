// Calls BLAS and LAPACK for any element type, through their Fortran interface.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/data_types.h"

namespace anywarp::library {

// Fortran takes everything by address. An argument owns its value, unless it is a pointer.
class Argument {
 public:
  Argument(const void* pointer) : pointer_(pointer), isPointer_(true) {}
  Argument(char letter) { value_.letter = letter; }
  Argument(int number) { value_.number = number; }
  // The caller has checked the range, with fitsFortran.
  Argument(int64_t number) : Argument(int(number)) {}
  Argument(cudaDataType type, double real, double imaginary = 0);

  const void* address() const { return isPointer_ ? pointer_ : &value_; }

 private:
  union {
    double wide[2];
    float narrow[2];
    int number;
    char letter;
  } value_ = {};
  const void* pointer_ = nullptr;
  bool isPointer_ = false;
};

using Arguments = std::vector<Argument>;

// Refuses, in the name of `caller`, a number beyond OpenBLAS's 32 bits.
void fitsFortran(std::initializer_list<int64_t> numbers, const std::string& caller);

class Fortran {
 public:
  // `routine` lacks the type's letter. A complex type turns or- into un-, as in ormqr.
  Fortran(cudaDataType type, std::string routine, const std::string& caller);

  void operator()(const Arguments& arguments) const;
  // Adds INFO, and returns it.
  int withInfo(Arguments arguments) const;

  // The arrays that LAPACK works in.
  struct Workspace {
    int64_t reals = -1;  // If not negative, RWORK of this size follows LWORK.
    bool asksReals = false, asksIntegers = false;  // RWORK and IWORK come with their lengths.
  };
  // Adds WORK, LWORK, the rest of the workspace and INFO, having asked how much is needed.
  int withWork(const Arguments& arguments, const Workspace& workspace) const;
  int withWork(const Arguments& arguments) const;

 private:
  cudaDataType type_;
  void* function_;
};

// An element of a matrix in column-major order.
inline char* elementOf(const void* matrix, cudaDataType type, int64_t row, int64_t column = 0,
                       int64_t leading = 0) {
  return (char*)matrix + (row + column * leading) * int64_t(bytesOf(type));
}

// The real part.
double valueAt(const void* element, cudaDataType type);

}  // namespace anywarp::library
