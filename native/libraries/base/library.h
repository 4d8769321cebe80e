// What every numerical library's entry points use: failures, and the ways to get work done.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <string>

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default")))

namespace anywarp::library {

// Thrown by all that is here, after any message has been printed.
struct Failure {
  cudaError_t code;
};

// Prints "anywarp: error: `message`", for failures that the vendor's library would not have.
[[noreturn]] void fail(cudaError_t code, const std::string& message);
[[noreturn]] void refuse(const std::string& what);

inline void check(cudaError_t code) {
  if (code) throw Failure{code};
}

// Within a catch block: a Failure's code, cudaErrorMemoryAllocation, or cudaErrorUnknown.
cudaError_t codeOfCurrentException() noexcept;

bool isCapturing(cudaStream_t stream);

// ANYWARP_LIBRARIES=portable makes both of these false, so that any machine can run what other
// devices run.
struct Place {
  bool isHostMemory;  // The host may use the device's memory in place.
  bool isNvidia;      // NVIDIA's own libraries could do the work.
};
Place placeOf(cudaStream_t stream);

// Runs `work` on the host in stream order, later or at each launch of the graph being captured.
// So it must own all that it reads but device memory, and may not call the runtime.
void enqueue(cudaStream_t stream, const std::string& name, std::function<void()> work);

// Device memory that is allocated and freed in stream order, which graphs can capture.
class Scratch {
 public:
  Scratch(size_t bytes, cudaStream_t stream) : stream_(stream) {
    if (bytes) check(cudaMallocAsync(&start_, bytes, stream));
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    if (start_) cudaFreeAsync(start_, stream_);
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  void* start_ = nullptr;
  cudaStream_t stream_;
};

#ifdef __CUDACC__
template <class T>
struct Exactly {
  using Type = T;
};

// Unlike <<< >>>, this learns of a failure without taking the program's own last error.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t sharedBytes,
            cudaStream_t stream, typename Exactly<Parameters>::Type... arguments) {
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel((const void*)kernel, grid, block, addresses, sharedBytes, stream));
}
#endif

}  // namespace anywarp::library
