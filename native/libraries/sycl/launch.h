// Launches of the kernels in <sycl/detail/entries.hpp>.
#pragma once

#include "sycl/queue.h"

namespace sycl::detail {

inline constexpr char kTooMuchLocalMemory[] =
    "the kernel needs more local memory than the device has";

// A call that outlives its command group function.
struct KeptCall {
  explicit KeptCall(Call call)
      : entry(call.entry),
        object((const char*)call.object, (const char*)call.object + call.bytes) {}

  const void* entry;
  std::vector<char> object;
};

// What comes before the kernel itself in a command group.
struct Launch {
  size_t localBytes = 0;
  size_t recordBytes = 0;          // The partial results of one work-group.
  std::vector<KeptCall> finishes;  // One for each reduction.
};

// Each checks what it is given, and returns the work.
using DeviceWork = std::function<void(Queue&)>;
DeviceWork once(Launch launch, Call call);
DeviceWork overRange(Launch launch, Call call, Axes extent);
DeviceWork overGroups(Launch launch, Call call, Axes global, Axes local, const DeviceFacts& limits);

}  // namespace sycl::detail
