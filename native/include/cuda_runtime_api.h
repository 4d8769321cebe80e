// The runtime's C API.
#pragma once

#include <driver_types.h>

#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_API_H__

#include <anywarp/generated/cuda_functions.h>
