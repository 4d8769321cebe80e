// SYCL 2020. docs/sycl.md says what is absent.
#pragma once

#if !defined(SYCL_LANGUAGE_VERSION)
#error "<sycl/sycl.hpp> needs anywarp's compiler and its flag -fsycl"
#elif __cplusplus < 201703L
#error "SYCL needs C++17 or later"
#else

#define SYCL_IMPLEMENTATION_ANYWARP 1
#define SYCL_FEATURE_SET_REDUCED 1
#define SYCL_DEVICE_COPYABLE 1

// Other implementations bring these in, and programs count on it.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include <sycl/accessor.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/attributes.hpp>
#include <sycl/buffer.hpp>
#include <sycl/ext/oneapi/extensions.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/handler.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/math/geometric.hpp>
#include <sycl/math/integer.hpp>
#include <sycl/math/real.hpp>
#include <sycl/math/relational.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/stream.hpp>
#include <sycl/usm.hpp>

#endif
