// The runtime's C API.
#pragma once

#include <driver_types.h>

#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_API_H__

#include <anywarp/generated/cuda_functions.h>

#ifdef ANYWARP_DEVICE_COMPILER
// What <<< >>> calls, and where it learns what stream 0 means.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t)
    ANYWARP_PER_THREAD(__cudaPushCallConfiguration_ptsz);
#endif
