// A program's pointer is a buffer's device address plus one fixed shift, which moves all of them to
// where the host has nothing. Memory that both sides use is mapped there for the host as well, so
// pointers mean the same on both, and a kernel converts one by a subtraction.
#pragma once

#include "devices/batched/batched_device.h"
#include "devices/vulkan/adapter.h"

namespace anywarp::vulkan {

// What a Region's handle points to.
struct Buffer {
  explicit Buffer(Handle device) : device(device) {}
  Buffer(const Buffer&) = delete;
  ~Buffer();

  const Handle device;
  Handle handle = nullptr, memory = nullptr;
  uint64_t address = 0;
  char* first = nullptr;  // The pointer to its first byte, as the host has it.
  std::vector<std::shared_ptr<void>> mappings;
};

class Memory {
 public:
  explicit Memory(Adapter& adapter);

  std::optional<batched::Region> obtain(size_t bytes, MemoryKind kind);
  batched::Region adopt(char* start, size_t bytes);
  // For copies; only the host's side of it has a pointer.
  std::shared_ptr<Buffer> staging(size_t bytes);
  uint64_t shift();
  size_t deviceBytes() const;

  const bool importsHostMemory;

 private:
  std::shared_ptr<Buffer> create(size_t bytes, Flags needed, Flags preferred,
                                 void* imported = nullptr);
  std::optional<uint32_t> typeAmong(uint32_t allowed, Flags needed) const;

  Adapter& adapter_;
  size_t importUnit_ = platform::pageSize();
  std::once_flag probed_;
  uint64_t shift_ = 0;
};

}  // namespace anywarp::vulkan
