// In CUDA 13.0 any of Thrust's algorithms brings these along, and programs have come to rely on it.
#pragma once

#include <thrust/advance.h>
#include <thrust/distance.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

#include <array>
#include <cuda/functional>
#include <cuda/std/functional>
#include <iostream>
#include <memory>

#ifdef __HIPCC__
#include <thrust/system/hip/execution_policy.h>
#endif
