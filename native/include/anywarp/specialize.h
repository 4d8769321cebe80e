// Values that are constants by the time a kernel is compiled for its device.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

// Declares a variable that kernels read as a constant, and the host changes with set_constant:
//   ANYWARP_CONSTANT int radius = 2;
#define ANYWARP_CONSTANT __constant__ __attribute__((section("anywarp_constant")))

extern "C" {
__device__ int __anywarp_target();
cudaError_t anywarpSetConstant(const void* symbol, const void* value, size_t bytes);
}

namespace anywarp {

// Executables hold these numbers, so they never change. `cpu` covers both of its engines.
enum class target { cpu, nvidia, amd, opencl, vulkan, vortex };

// The branch that is not taken is removed, so it may hold what this target cannot run.
__device__ inline bool target_is(target kind) { return __anywarp_target() == int(kind); }

// Later launches on the current device see `value`. If it is new, this waits for earlier ones.
template <class T>
cudaError_t set_constant(T& constant, const typename std::remove_cv<T>::type& value) {
  static_assert(!std::is_const<T>::value, "a const variable is folded at build time");
  static_assert(std::is_trivially_copyable<T>::value, "a constant is copied byte for byte");
  return anywarpSetConstant(&constant, &value, sizeof(T));
}

}  // namespace anywarp
