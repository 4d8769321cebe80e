// Lets host code work on device memory, on any device:
//
//   HostCall call(stream, "cublasStrsv");
//   const float* a = call.in(deviceA, {n, n, lda});
//   float* x = call.inOut(deviceX, {n});
//   call.run([=] { solve(a, lda, x); });
//
// Where device memory is the host's, the pointers come back as they are and the work is queued, so
// graphs can capture it. Elsewhere they are staging copies of the same layout, `run` returns when
// the results are back on the device, and capture is refused.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "base/library.h"

namespace anywarp::library {

// In elements: `columns` runs of `rows`, each `leading` after the last. The gaps are left alone.
struct Shape {
  Shape(int64_t rows, int64_t columns = 1, int64_t leading = 0)
      : rows(rows), columns(columns), leading(leading < rows ? rows : leading) {}

  int64_t rows, columns, leading;
};

enum class Access { In, Out, InOut };

class HostCall {
 public:
  HostCall(cudaStream_t stream, std::string name);
  HostCall(const HostCall&) = delete;
  ~HostCall();

  bool isStaged() const { return isStaged_; }

  // A null pointer stays null. The work must write every element of what is `out`.
  template <class T>
  const T* in(const T* device, Shape shape) {
    return static_cast<const T*>(stage(device, shape, sizeof(T), Access::In));
  }
  template <class T>
  T* out(T* device, Shape shape) {
    return static_cast<T*>(stage(device, shape, sizeof(T), Access::Out));
  }
  template <class T>
  T* inOut(T* device, Shape shape) {
    return static_cast<T*>(stage(device, shape, sizeof(T), Access::InOut));
  }
  void* stage(const void* device, Shape shape, size_t elementBytes, Access access);

  // An array in device memory of `count` pointers to things of one shape.
  template <class T>
  T* const* each(T* const* device, int64_t count, Shape shape, Access access) {
    return (T* const*)stageEach((const void* const*)device, count, shape, sizeof(T), access);
  }
  void* const* stageEach(const void* const* device, int64_t count, Shape shape, size_t elementBytes,
                         Access access);

  // `work` is as for enqueue().
  void run(std::function<void()> work);

 private:
  struct Copy {
    std::unique_ptr<char[]> host;
    void* device;
    size_t bytes, columns, pitch;
    Access access;
  };

  void move(const Copy& copy, cudaMemcpyKind kind);

  cudaStream_t stream_;
  std::string name_;
  bool isStaged_;
  std::vector<Copy> copies_;
};

}  // namespace anywarp::library
