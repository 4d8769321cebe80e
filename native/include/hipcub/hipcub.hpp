// hipCUB is CUB under another name. It also keeps a few things that CUB has retired.
#pragma once

#include <hip/hip_runtime.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/cub.cuh>

#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32

namespace hipcub {

using namespace cub;

using Sum = cuda::std::plus<>;
using Difference = cuda::std::minus<>;
using Division = cuda::std::divides<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;
using Equality = cuda::std::equal_to<>;
using Inequality = cuda::std::not_equal_to<>;

template <class T, class Offset = ptrdiff_t>
using CountingInputIterator =
    thrust::counting_iterator<T, thrust::use_default, thrust::use_default, Offset>;
template <class T, class Offset = ptrdiff_t>
using ConstantInputIterator = thrust::constant_iterator<T, Offset>;
template <class T, class Function, class Input, class Offset = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<Function, Input, T, T>;
template <class Offset = ptrdiff_t>
using DiscardOutputIterator = thrust::discard_iterator<>;

}  // namespace hipcub
