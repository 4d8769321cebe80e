// One call of an exported function.
#pragma once

#include <cusolverDn.h>

#include "base/data_types.h"
#include "base/entry.h"

namespace anywarp::solver {

using namespace library;

// NVIDIA's function, and what to give it in place of our handle and our parameters.
struct Vendor {
  void* function;
  cusolverDnHandle_t handle;
  cusolverDnParams_t params;
};

struct Call {
  // The 64-bit functions name each array's type, and all must agree.
  void takeElement(cudaDataType given) {
    require(isPlain(given) && (!isTyped || given == type));
    type = given, isTyped = true;
  }
  void takeRealElement(cudaDataType given) const { require(given == realOf(type)); }

  const Entry& entry;
  cudaStream_t stream;
  cudaDataType type;
  bool isTyped = false;
};

// What syevjInfo_t and gesvdjInfo_t name. The work sets it.
struct Jacobi {
  double residual = 0;
};

// `info` is in device memory, and gets minus the position of a bad argument.
cusolverStatus_t enter(cusolverDnHandle_t handle, const Entry& entry, int* info,
                       Callback<void, Call> ours,
                       Callback<cusolverStatus_t, Vendor> theirs) noexcept;

}  // namespace anywarp::solver
