// The simulator behind Vortex's driver API. Each call returns zero on success.
#include <cfenv>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "machine.h"

using namespace anywarp::vortex;
using Buffer = Memory::Buffer;

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default")))

namespace {

Report failureToOpen;

void note(Report& report, const Fault& fault) {
  report.fault = fault.kind;
  snprintf(report.reason, sizeof report.reason, "%s", fault.reason.c_str());
}

unsigned setting(const char* name, long otherwise, long least, long most, long unit = 1) {
  const char* text = getenv(name);
  if (!text || !*text) return otherwise;
  char* end;
  long value = strtol(text, &end, 10);
  if (*end || value < least || value > most || value % unit)
    throw Fault{Report::kControl,
                std::string(name) + " must be a " +
                    (unit > 1 ? "multiple of " + std::to_string(unit) : "number") + " from " +
                    std::to_string(least) + " to " + std::to_string(most) + ", not '" + text + "'"};
  return value;
}

int handOver(Buffer* made, Buffer** buffer) { return (*buffer = made) ? 0 : -1; }

// The program around us may have asked its processor to flush subnormal numbers.
struct StandardFloats {
  StandardFloats() { fegetenv(&outside), fesetenv(FE_DFL_ENV); }
  ~StandardFloats() { fesetenv(&outside); }

  fenv_t outside;
};

}  // namespace

ANYWARP_EXPORT int vx_dev_open(Machine** device) try {
  *device = new Machine({setting("ANYWARP_VORTEX_CORES", 1, 1, 64),
                         setting("ANYWARP_VORTEX_WARPS", 4, 1, 64),
                         setting("ANYWARP_VORTEX_LANES", 4, 1, kMostLanes),
                         setting("ANYWARP_VORTEX_LOCAL_BYTES", 16 << 10, 64, 1 << 20, 8),
                         setting(kStackSetting, kUsualStack, kLeastStack, kMostStack, 16)});
  return 0;
} catch (const Fault& fault) {
  return note(failureToOpen, fault), -1;
}

ANYWARP_EXPORT int vx_dev_close(Machine* device) { return delete device, 0; }

ANYWARP_EXPORT int vx_dev_caps(Machine* device, uint32_t capability, uint64_t* value) {
  const Configuration& sizes = device->configuration;
  switch (capability) {
    case kLanes:
      return *value = sizes.lanes, 0;
    case kWarps:
      return *value = sizes.warps, 0;
    case kCores:
      return *value = sizes.cores, 0;
    case kMemoryBytes:
      return *value = Memory::kBytes, 0;
    case kLocalBytes:
      return *value = sizes.localBytes, 0;
    case kIsa:
      *value = kRv64 | kLocalMemory | kZicond;
      for (char letter : {'I', 'M', 'A', 'F', 'D'}) *value |= extension(letter);
      return 0;
    default:
      return -1;
  }
}

ANYWARP_EXPORT int vx_mem_alloc(Machine* device, uint64_t bytes, int access, Buffer** buffer) {
  return handOver(device->memory.allocate(bytes, access), buffer);
}

ANYWARP_EXPORT int vx_mem_reserve(Machine* device, uint64_t address, uint64_t bytes, int access,
                                  Buffer** buffer) {
  return handOver(device->memory.reserve(address, bytes, access), buffer);
}

ANYWARP_EXPORT int vx_mem_free(Buffer* buffer) {
  if (buffer) buffer->memory.release(*buffer);
  return 0;
}

ANYWARP_EXPORT int vx_mem_address(Buffer* buffer, uint64_t* address) {
  return *address = buffer->address, 0;
}

ANYWARP_EXPORT int vx_mem_access(Buffer* buffer, uint64_t offset, uint64_t bytes, int access) {
  if (!buffer->holds(offset, bytes)) return -1;
  return buffer->memory.permit(*buffer, offset, bytes, access), 0;
}

ANYWARP_EXPORT int vx_copy_to_dev(Buffer* buffer, const void* from, uint64_t offset,
                                  uint64_t bytes) {
  return buffer->holds(offset, bytes) ? (memcpy(&buffer->data[offset], from, bytes), 0) : -1;
}

ANYWARP_EXPORT int vx_copy_from_dev(void* to, Buffer* buffer, uint64_t offset, uint64_t bytes) {
  return buffer->holds(offset, bytes) ? (memcpy(to, &buffer->data[offset], bytes), 0) : -1;
}

ANYWARP_EXPORT int vx_upload_kernel_bytes(Machine* device, const char* content, uint64_t bytes,
                                          Buffer** buffer) {
  ImageHeader header;
  if (bytes <= sizeof header) return -1;
  memcpy(&header, content, sizeof header);
  uint64_t given = bytes - sizeof header, whole = header.end - header.start;
  if (given > whole || vx_mem_reserve(device, header.start, whole, kRead, buffer)) return -1;
  vx_mem_access(*buffer, given, whole - given, kRead | kWrite);
  return vx_copy_to_dev(*buffer, content + sizeof header, 0, given);
}

ANYWARP_EXPORT int vx_start(Machine* device, Buffer* image, Buffer* arguments) {
  if (!image || !arguments) return -1;
  return device->start(*image, arguments->address), 0;
}

// The simulation runs here, on the caller's thread.
ANYWARP_EXPORT int vx_ready_wait(Machine* device, uint64_t milliseconds) try {
  using Clock = std::chrono::steady_clock;
  if (device->report.fault) return -1;
  StandardFloats floats;
  Clock::time_point start = Clock::now();
  for (unsigned turns = 1; device->advance(); turns++)
    if (turns % 256 == 0 &&
        std::chrono::duration<double, std::milli>(Clock::now() - start).count() > milliseconds)
      return -1;
  return 0;
} catch (const Fault& fault) {
  return note(device->report, fault), -1;
}

// Not one of Vortex's calls. Without a device, it says why none was opened.
ANYWARP_EXPORT const Report* anywarp_vx_report(Machine* device) {
  return device ? &device->report : &failureToOpen;
}
