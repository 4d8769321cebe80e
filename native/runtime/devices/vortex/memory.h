// A Vortex device's memory. The host keeps the same addresses free, so that a pointer means one
// thing on both sides.
//
// The two share no memory. What CUDA calls managed or mapped is copied to the device before each
// kernel that may use it, and the bytes that the kernel changed are copied back.
#pragma once

#include "devices/batched/batched_device.h"
#include "devices/vortex/driver.h"

namespace anywarp::vortex {

class Memory {
 public:
  static constexpr uint64_t kStart = 0x80000000, kBytes = kImageStart - kStart;

  explicit Memory(Driver& driver);

  std::optional<batched::Region> obtain(size_t bytes, MemoryKind kind);
  batched::Region adopt(char* start, size_t bytes);

  // The caller of these holds the driver's mutex.
  void copy(char* to, const char* from, size_t bytes);
  void whileShared(const batched::Dispatch& dispatch, const std::function<void()>& run);

 private:
  struct Buffer {
    void* handle;
    char* start;
    size_t bytes;
    // The host's copy of the `shared` bytes after the first `skipped`; null if it has none.
    char* onHost = nullptr;
    size_t skipped = 0, shared = 0;
  };

  // Null if there is no room.
  std::shared_ptr<Buffer> place(size_t bytes);
  Buffer* find(const void* address);

  Driver& driver_;
  std::map<uintptr_t, Buffer> buffers_;
};

}  // namespace anywarp::vortex
