#include "devices/cpu/check/host_trace.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <system_error>

#include "platform/introspection.h"
#include "platform/system.h"

namespace anywarp::cpu::check {
namespace {

constexpr size_t kMostFrames = 12;

bool isLibrarySource(const std::string& file) {
  for (const char* part :
       {"native/include/", "/include/c++/", "/usr/include/", "/thrust/", "/cub/"})
    if (file.find(part) != file.npos) return true;
  return false;
}

// addr2line prints a line for each function that is inlined at the address.
Place lookUp(const char* address) {
  platform::LoadedModule module = platform::moduleAt(address);
  if (module.path.empty() || module.path.find("/libc.so") != module.path.npos) return {};
  char offset[32];
  snprintf(offset, sizeof offset, "%#zx", size_t(address) - module.bias);
  try {
    platform::Child child({"addr2line", "-i", "-e", module.path, offset});
    std::string line;
    for (char letter; child.receive(&letter, 1);) {
      if (letter != '\n') {
        line += letter;
        continue;
      }
      size_t colon = line.rfind(':');
      Place place = {line.substr(0, colon), unsigned(atoi(line.c_str() + (colon + 1)))};
      if (place.line && !isLibrarySource(place.file)) return place;
      line.clear();
    }
  } catch (const std::system_error&) {
  }
  return {};
}

}  // namespace

HostTrace traceHost(bool inSignalHandler) {
  static const platform::LoadedModule& runtime =
      *new auto(platform::moduleAt(reinterpret_cast<void*>(&traceHost)));
  HostTrace trace;
  for (const char* address : platform::callStack()) {
    if (size_t(address - runtime.start) < runtime.bytes || trace.size() == kMostFrames) continue;
    // All are return addresses, but for the one that follows the signal's own frame.
    trace.push_back(inSignalHandler && trace.size() == 1 ? address : address - 1);
  }
  return trace;
}

Place placeOf(const HostTrace& trace) {
  static std::mutex& mutex = *new std::mutex;
  static auto& known = *new std::map<const char*, Place>;
  std::lock_guard lock(mutex);
  for (const char* address : trace) {
    if (!known.count(address)) known[address] = lookUp(address);
    if (known[address].line) return known[address];
  }
  return {};
}

}  // namespace anywarp::cpu::check
