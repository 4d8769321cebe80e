// The device's half of dynamic parallelism. runtime/core/nested_launches.cpp is the other.
#include "core/launch_log.h"
#include "library.h"

using anywarp::LaunchLog;
using anywarp::LoggedWork;

namespace {

// Returns whether the entry is in the log.
bool commit(LaunchLog* log, void* arguments, LoggedWork::Kind kind, bool isTail) {
  LoggedWork& work = static_cast<LoggedWork*>(arguments)[-1];
  work.kind = kind, work.isTail = isTail;
  return (char*)&work != log->overflow;
}

}  // namespace

ANYWARP_LIBRARY void* __anywarp_log_reserve(LaunchLog* log, unsigned long bytes) {
  unsigned long whole = sizeof(LoggedWork) + (bytes + 63) / 64 * 64;
  unsigned long start = __atomic_fetch_add(&log->used, whole, __ATOMIC_RELAXED);
  auto* work =
      (LoggedWork*)(start + whole <= log->kCapacity ? log->entries + start : log->overflow);
  work->kind = LoggedWork::Nothing, work->bytes = whole - sizeof(LoggedWork);
  return work + 1;
}

ANYWARP_LIBRARY int __anywarp_log_launch(LaunchLog* log, void* arguments, void* kernel,
                                         const unsigned* grid, const unsigned* block,
                                         unsigned sharedBytes, int isTail) {
  LoggedWork& work = static_cast<LoggedWork*>(arguments)[-1];
  for (int axis = 0; axis < 3; axis++) work.grid[axis] = grid[axis], work.block[axis] = block[axis];
  work.sharedBytes = sharedBytes, work.kernel = (unsigned long)kernel;
  return commit(log, arguments, LoggedWork::Launch, isTail);
}

// Fills with `value` if `from` is null.
ANYWARP_LIBRARY int __anywarp_log_transfer(LaunchLog* log, char* to, unsigned long toPitch,
                                           char* from, unsigned long fromPitch, int value,
                                           unsigned long width, unsigned long height, int isTail) {
  auto* transfer =
      (anywarp::LoggedTransfer*)__anywarp_log_reserve(log, sizeof(anywarp::LoggedTransfer));
  *transfer = {to, from, toPitch, fromPitch, width, height, value & 0xffu};
  return commit(log, transfer, from ? LoggedWork::Copy : LoggedWork::Fill, isTail);
}

ANYWARP_LIBRARY int __anywarp_log_device(LaunchLog* log) { return log->device; }
ANYWARP_LIBRARY int __anywarp_log_devices(LaunchLog* log) { return log->devices; }
ANYWARP_LIBRARY void* __anywarp_log_properties(LaunchLog* log) { return log->properties; }
