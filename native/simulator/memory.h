// The simulated device's global memory.
#pragma once

#include <cstdlib>
#include <map>
#include <memory>

#include "devices/vortex/api.h"

namespace anywarp::vortex {

template <class T>
using Zeroed = std::unique_ptr<T[], decltype(&free)>;

// The system backs only the pages that are touched.
template <class T>
Zeroed<T> zeroed(size_t count) {
  return {static_cast<T*>(calloc(count, sizeof(T))), free};
}

class Memory {
 public:
  static constexpr uint64_t kBytes = 1ull << 33;

  struct Buffer {
    Memory& memory;
    uint64_t address, bytes;
    Zeroed<char> data;

    bool holds(uint64_t offset, uint64_t count) const {
      return offset <= bytes && count <= bytes - offset;
    }
  };

  // Both return null if there is no room.
  Buffer* reserve(uint64_t address, uint64_t bytes, int access);
  Buffer* allocate(uint64_t bytes, int access);
  void release(Buffer& buffer);
  // Applies to every page that the range touches.
  void permit(Buffer& buffer, uint64_t offset, uint64_t bytes, int access);

  // Null unless the access is allowed. It must not cross a page.
  char* find(uint64_t address, unsigned bytes, Access access) const {
    if (address >= kBytes) return nullptr;
    const Page& page = pages_[address / kPageBytes];
    uint64_t offset = address % kPageBytes;
    return offset + bytes <= page.bytes && page.access & access ? page.data + offset : nullptr;
  }

 private:
  struct Page {
    char* data;
    uint32_t bytes, access;
  };

  Zeroed<Page> pages_ = zeroed<Page>(kBytes / kPageBytes);
  std::map<uint64_t, Buffer> buffers_;
};

}  // namespace anywarp::vortex
