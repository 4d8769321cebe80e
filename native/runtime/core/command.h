// The work that streams carry.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

namespace anywarp {

// One variant of a kernel, loaded on one device.
class KernelCode {
 public:
  virtual ~KernelCode() = default;
  // These are asked only where the device limits registers.
  virtual int residentBlocks(int /*blockSize*/, size_t /*sharedBytes*/) { return 0; }
  virtual void describe(cudaFuncAttributes& /*attributes*/) {}
};

class NestedLaunches;

struct Launch {
  KernelCode* code;
  dim3 grid, block;
  size_t sharedBytes;
  std::vector<char> arguments;  // Laid out as the kernel's description says.
  bool cooperative = false;     // Every block must be resident at once.
  // If the kernel may launch others, the queue must hand the launch to this.
  NestedLaunches* nested = nullptr;
};

// Rows of memory: `pitch` bytes from one row to the next, `slice` from one plane to the next.
struct Rows {
  char* start;
  size_t pitch = 0, slice = 0;

  char* at(size_t y, size_t z) const { return start + y * pitch + z * slice; }
};

struct Extent {
  size_t bytes, height = 1, depth = 1;

  size_t total() const { return bytes * height * depth; }
  // From the first byte of `rows` to the last that this extent touches.
  size_t spanIn(const Rows& rows) const { return rows.at(height - 1, depth - 1) - rows.start + bytes; }
};

struct Copy {
  Rows to, from;
  Extent extent;
  std::shared_ptr<char[]> staging = nullptr;  // Owns `from`, if that is a snapshot.
};

struct Fill {
  Rows to;
  Extent extent;
  uint32_t value;
  unsigned valueBytes;
};

struct HostCall {
  std::function<void()> run;
};

using Command = std::variant<Launch, Copy, Fill, HostCall>;

}  // namespace anywarp
