// Every header of Thrust, CUB and libcu++ starts here.
#pragma once

// Under Clang they expect this to have been included.
#include <cuda.h>

// CUDA 13.0 deprecates far less, and our NVTX lacks the classes that these would use.
#ifndef CCCL_IGNORE_DEPRECATED_API
#define CCCL_IGNORE_DEPRECATED_API
#endif
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

// They decide once whether there is device code, and a HIP source has it too.
#pragma push_macro("__CUDACC__")
#if defined(__HIPCC__) && !defined(__CUDACC__)
#define __CUDACC__ 1
#endif
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__CUDACC__")
