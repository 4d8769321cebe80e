// The device code of one source file, as stage 1 embeds it. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace anywarp {

class Bundle {
 public:
  // Only looks at the bytes; `check` says whether they can be trusted.
  explicit Bundle(const void* start) : start_(static_cast<const char*>(start)) {}

  // Fails with a message if the bundle is foreign, damaged or from a newer release.
  void check() const;

  bool isRelocatable() const { return flags() & 1; }
  bool hasManagedVariables() const { return flags() & 2; }
  std::string identity() const;
  std::string_view bytes() const;

 private:
  struct Header;
  Header header() const;
  uint32_t flags() const;

  const char* start_;
};

}  // namespace anywarp
