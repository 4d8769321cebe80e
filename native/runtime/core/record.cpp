#include "core/record.h"

#include <array>
#include <cstring>
#include <stdexcept>

namespace anywarp {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

std::string takeString(std::string_view& bytes) {
  if (bytes.size() < 8 || decodeLength(bytes.data()) > bytes.size() - 8)
    throw std::runtime_error("a record is cut short");
  std::string taken(bytes.substr(8, decodeLength(bytes.data())));
  bytes.remove_prefix(8 + taken.size());
  return taken;
}

constexpr auto kCrcTable = [] {
  std::array<uint32_t, 256> table = {};
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    table[byte] = crc;
  }
  return table;
}();

}  // namespace

std::string encodeLength(uint64_t length) {
  return std::string(reinterpret_cast<const char*>(&length), sizeof length);
}

uint64_t decodeLength(const char* bytes) {
  uint64_t length;
  memcpy(&length, bytes, sizeof length);
  return length;
}

uint32_t checksum(std::string_view bytes) {
  uint32_t crc = ~0u;
  for (unsigned char byte : bytes) crc = crc >> 8 ^ kCrcTable[(crc ^ byte) & 0xff];
  return ~crc;
}

Record Record::decode(std::string_view bytes) {
  Record record;
  while (!bytes.empty()) {
    std::string name = takeString(bytes);
    record.add(std::move(name), takeString(bytes));
  }
  return record;
}

std::string Record::encode() const {
  std::string bytes;
  for (const auto& [name, value] : fields_)
    bytes.append(encodeLength(name.size())).append(name).append(encodeLength(value.size())) += value;
  return bytes;
}

Record& Record::add(std::string name, std::string value) {
  fields_.emplace_back(std::move(name), std::move(value));
  return *this;
}

const std::string& Record::text(std::string_view name) const {
  static const std::string& none = *new std::string;
  for (const auto& field : fields_)
    if (field.first == name) return field.second;
  return none;
}

int64_t Record::number(std::string_view name) const {
  return strtoll(text(name).c_str(), nullptr, 10);
}

std::vector<Record> Record::records(std::string_view name) const {
  std::vector<Record> found;
  for (const auto& field : fields_)
    if (field.first == name) found.push_back(decode(field.second));
  return found;
}

}  // namespace anywarp
