// Lets Python call the runtime's formatter.
#include "core/device_printf.cpp"

extern "C" int argumentsUsed(const char* format, const char* arguments) {
  std::string out;
  return anywarp::formatDevicePrintf(out, format, arguments);
}
