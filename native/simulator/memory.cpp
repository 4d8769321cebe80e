#include "memory.h"

#include <algorithm>

namespace anywarp::vortex {
namespace {

uint64_t endOf(const Memory::Buffer& buffer) {
  return (buffer.address + buffer.bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
}

}  // namespace

Memory::Buffer* Memory::reserve(uint64_t address, uint64_t bytes, int access) {
  if (!pages_ || !bytes || address % kPageBytes || address < kHeapStart) return nullptr;
  if (address > kStackTop || bytes > kStackTop - address) return nullptr;
  auto next = buffers_.lower_bound(address);
  if (next != buffers_.end() && next->first < address + bytes) return nullptr;
  if (next != buffers_.begin() && endOf(std::prev(next)->second) > address) return nullptr;
  Zeroed<char> data = zeroed<char>(bytes);
  if (!data) return nullptr;
  Buffer& buffer =
      buffers_.emplace(address, Buffer{*this, address, bytes, std::move(data)}).first->second;
  permit(buffer, 0, bytes, access);
  return &buffer;
}

Memory::Buffer* Memory::allocate(uint64_t bytes, int access) {
  uint64_t address = kHeapStart;
  for (const auto& [start, buffer] : buffers_) {
    if (start - address >= bytes) break;
    address = endOf(buffer);
  }
  return reserve(address, bytes, access);
}

void Memory::release(Buffer& buffer) {
  permit(buffer, 0, buffer.bytes, 0);
  buffers_.erase(uint64_t(buffer.address));
}

void Memory::permit(Buffer& buffer, uint64_t offset, uint64_t bytes, int access) {
  for (uint64_t at = offset - offset % kPageBytes; bytes && at < offset + bytes; at += kPageBytes)
    pages_[(buffer.address + at) / kPageBytes] = {
        &buffer.data[at], uint32_t(std::min(kPageBytes, buffer.bytes - at)), uint32_t(access)};
}

}  // namespace anywarp::vortex
