// A routine's arrays, checked and within the host's reach, and the work on them.
#pragma once

#include <algorithm>

#include "base/fortran.h"
#include "base/host_call.h"
#include "base/letters.h"
#include "solver/routines.h"

namespace anywarp::solver {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;

class Task {
 public:
  // The sizes are checked in order, each with its parameter's name.
  Task(const Call& call, std::initializer_list<std::pair<int64_t, const char*>> sizes);

  Fortran routine(const std::string& name) const { return {call_.type, name, call_.entry.name}; }

  // `name` is the array's parameter; that of the leading dimension is derived from it.
  void* matrix(const void* start, int64_t rows, int64_t columns, int64_t leading, const char* name,
               Access access = Access::InOut);
  void* const* matrices(void* const* each, int64_t count, int64_t rows, int64_t columns,
                        int64_t leading, const char* name, Access access = Access::InOut);
  void* array(const void* start, int64_t count, size_t bytes, const char* name, Access access);
  void* elements(const void* start, int64_t count, const char* name, Access access) {
    return array(start, count, bytesOf(call_.type), name, access);
  }
  void* reals(void* start, int64_t count, const char* name) {
    return array(start, count, bytesOf(realOf(call_.type)), name, Access::Out);
  }

  // `work` returns the `info` of one of `count` problems.
  void run(int* info, int64_t count, std::function<int(int64_t member)> work);
  void run(int* info, std::function<int()> work);

 private:
  void checkMatrix(const void* start, int64_t rows, int64_t columns, int64_t leading,
                   const char* name) const;

  const Call& call_;
  HostCall host_;
};

// A matrix with no gaps, in the host's own memory.
class Spare {
 public:
  Spare(cudaDataType type, int64_t rows, int64_t columns)
      : leading(std::max<int64_t>(rows, 1)), bytes_(leading * columns * bytesOf(type)) {}

  void* start() { return bytes_.data(); }

  const int64_t leading;

 private:
  std::vector<char> bytes_;
};

}  // namespace anywarp::solver
