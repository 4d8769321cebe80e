// The process's one connection to a Vortex device: a simulator, or an FPGA.
#pragma once

#include <mutex>

#include "devices/batched/library.h"
#include "devices/vortex/api.h"

namespace anywarp::vortex {

// Drivers take one call at a time, so callers hold `mutex`.
class Driver {
 public:
  // Throws std::runtime_error.
  Driver();

  // Null if the device has no room there.
  void* reserve(uint64_t address, size_t bytes);
  void release(void* buffer) { free_(buffer); }
  void write(void* buffer, size_t offset, const void* from, size_t bytes);
  void read(void* to, void* buffer, size_t offset, size_t bytes);
  // Runs a .vxbin to its end. Returns whether that went well.
  bool run(const std::string& image, const std::string& arguments);
  // Of the last run; null unless the driver is our simulator.
  const Report* report() const { return report_ ? report_(device_) : nullptr; }

  std::mutex mutex;
  uint64_t lanes, warps, cores, memoryBytes, localBytes, isa;

 private:
  void bind(const batched::Library& library);
  void probe();

  template <class... Parameters>
  using Call = int (*)(Parameters...);
  Call<void**> open_;
  Call<void*, uint32_t, uint64_t*> capability_;
  Call<void*, uint64_t, int, void**> allocate_;
  Call<void*, uint64_t, uint64_t, int, void**> reserve_;
  Call<void*> free_;
  Call<void*, const void*, uint64_t, uint64_t> copyTo_;
  Call<void*, void*, uint64_t, uint64_t> copyFrom_;
  Call<void*, const void*, uint64_t, void**> upload_;
  Call<void*, void*, void*> start_;
  Call<void*, uint64_t> wait_;
  const Report* (*report_)(void*) = nullptr;

  // The device is never closed, since Vortex's drivers then print to stdout.
  void *device_ = nullptr, *arguments_ = nullptr, *code_ = nullptr;
  // Every image has the same address, so the device holds one at a time.
  std::string uploaded_;
};

}  // namespace anywarp::vortex
