// What malloc and new draw on in device code. It outlives kernels, and holds at most
// cudaLimitMallocHeapSize bytes.
#pragma once

#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/checking.h"
#include "core/context.h"

namespace anywarp::cpu {

class KernelHeap {
 public:
  explicit KernelHeap(Context& context) : context_(context) {}
  static KernelHeap& of(Device& device);

  // Returns null when the heap is full.
  void* allocate(size_t bytes);
  // Returns false unless `allocate` gave this pointer and it is still in use.
  bool release(void* pointer);
  // Releases everything, for cudaDeviceReset.
  void clear();

 private:
  static constexpr size_t kAlignment = 16, kLargestSmall = 512, kSlab = 64 << 10;

  size_t limit();
  void* takeSmall(size_t bytes);

  Context& context_;
  // The checker must see each allocation, with its exact size.
  const size_t largestSmall_ = isChecking() ? 0 : kLargestSmall;
  std::mutex mutex_;
  size_t used_ = 0;
  // Kept apart from the memory itself, which kernels may overrun.
  std::unordered_map<void*, size_t> sizes_;
  std::array<std::vector<void*>, kLargestSmall / kAlignment + 1> spareBySize_;
  std::vector<void*> slabs_;
};

}  // namespace anywarp::cpu
