// What anywarp's own commands ask of the runtime.
#include "api/guard.h"
#include "core/device.h"

// The text stays valid until the thread's next call.
ANYWARP_EXPORT const char* anywarpListDevices() {
  thread_local std::string lines;
  anywarp::guarded([] { lines = anywarp::listAllDevices(); });
  return lines.c_str();
}
