// Named byte strings: the one format of stage-2 requests, replies and cache entries.
// anywarp/jit/record.py is its other half.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace anywarp {

class Record {
 public:
  // Throws std::runtime_error if the bytes are not a record.
  static Record decode(std::string_view bytes);
  std::string encode() const;

  Record& add(std::string name, std::string value);
  Record& add(std::string name, uint64_t value) { return add(name, std::to_string(value)); }

  // The first value of that name; empty, or zero, if there is none.
  const std::string& text(std::string_view name) const;
  int64_t number(std::string_view name) const;

  // Every value of that name, each read as a record.
  std::vector<Record> records(std::string_view name) const;

 private:
  std::vector<std::pair<std::string, std::string>> fields_;
};

// Eight bytes, least significant first, as lengths are written.
std::string encodeLength(uint64_t length);
uint64_t decodeLength(const char* bytes);

// The CRC-32 that zlib computes.
uint32_t checksum(std::string_view bytes);

}  // namespace anywarp
