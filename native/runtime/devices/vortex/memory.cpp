#include "devices/vortex/memory.h"

#include <cstring>

#include "platform/address_space.h"
#include "platform/system.h"

namespace anywarp::vortex {
namespace {

// A buffer may be mapped on the host, so it has pages of both to itself.
size_t inPages(size_t bytes) {
  size_t unit = std::max<size_t>(kPageBytes, platform::pageSize());
  return (bytes + unit - 1) / unit * unit;
}

}  // namespace

Memory::Memory(Driver& driver) : driver_(driver) {
  char* reserved = platform::reserveAddresses(kBytes, 1, reinterpret_cast<void*>(kStart));
  if (uintptr_t(reserved) == kStart) return;
  if (reserved) platform::unmapPages(reserved, kBytes);
  throw std::runtime_error("this process cannot keep the addresses from 2 to 6 GiB free for it");
}

std::shared_ptr<Memory::Buffer> Memory::place(size_t bytes) {
  if (bytes > kBytes) return nullptr;
  std::lock_guard lock(driver_.mutex);
  // SimX takes buffers that touch to overlap, and a gap also catches accesses past an end.
  auto spanOf = [](size_t size) { return inPages(size) + inPages(1); };
  uintptr_t address = kStart;
  for (const auto& [start, buffer] : buffers_) {
    if (start - address >= spanOf(bytes)) break;
    address = start + spanOf(buffer.bytes);
  }
  if (address + spanOf(bytes) > kStart + kBytes) return nullptr;
  void* handle = driver_.reserve(address, bytes);
  if (!handle) return nullptr;
  Buffer& placed = buffers_[address] = {handle, reinterpret_cast<char*>(address), bytes};
  return {&placed, [this](Buffer* buffer) {
            std::lock_guard lock(driver_.mutex);
            if (buffer->onHost == buffer->start)
              platform::clearAddresses(buffer->start, inPages(buffer->bytes));
            driver_.release(buffer->handle);
            buffers_.erase(uintptr_t(buffer->start));
          }};
}

std::optional<batched::Region> Memory::obtain(size_t bytes, MemoryKind kind) {
  std::shared_ptr<Buffer> buffer = place(bytes);
  if (!buffer) return std::nullopt;
  if (kind != MemoryKind::Device) {
    if (!platform::allowAccess(buffer->start, inPages(bytes), true, true)) return std::nullopt;
    std::lock_guard lock(driver_.mutex);
    buffer->onHost = buffer->start, buffer->shared = bytes;
  }
  return batched::Region{buffer->start, bytes, kind, buffer->start, buffer};
}

batched::Region Memory::adopt(char* start, size_t bytes) {
  // The device's copy is aligned as the host's is, and its last word is whole.
  size_t skipped = uintptr_t(start) % kPageBytes;
  std::shared_ptr<Buffer> buffer = place((skipped + bytes + 8) / 8 * 8);
  if (!buffer) return {start, bytes, MemoryKind::Registered, nullptr};
  std::lock_guard lock(driver_.mutex);
  buffer->onHost = start, buffer->skipped = skipped, buffer->shared = bytes;
  return {start, bytes, MemoryKind::Registered, buffer->start + skipped, buffer};
}

Memory::Buffer* Memory::find(const void* address) {
  auto after = buffers_.upper_bound(uintptr_t(address));
  if (after == buffers_.begin()) return nullptr;
  Buffer& buffer = std::prev(after)->second;
  return address < buffer.start + buffer.bytes ? &buffer : nullptr;
}

void Memory::copy(char* to, const char* from, size_t bytes) {
  auto onDevice = [&](auto*& address) -> Buffer* {
    Buffer* buffer = find(address);
    if (!buffer || !buffer->onHost) return buffer;
    address = buffer->onHost + (address - buffer->start - buffer->skipped);
    return nullptr;
  };
  Buffer *target = onDevice(to), *source = onDevice(from);
  std::vector<char> between(target && source ? bytes : 0);
  if (source)
    driver_.read(target ? between.data() : to, source->handle, from - source->start, bytes);
  if (target)
    driver_.write(target->handle, to - target->start, source ? between.data() : from, bytes);
  if (!target && !source) memmove(to, from, bytes);
}

void Memory::whileShared(const batched::Dispatch& dispatch, const std::function<void()>& run) {
  std::map<Buffer*, std::string> before;
  auto share = [&](Buffer* buffer) {
    if (!buffer || !buffer->onHost || before.count(buffer)) return;
    const std::string& held = before[buffer].assign(buffer->onHost, buffer->shared);
    driver_.write(buffer->handle, buffer->skipped, held.data(), held.size());
  };
  for (const void* address : dispatch.reached) share(find(address));
  if (dispatch.followsPointers)
    for (auto& [start, buffer] : buffers_) share(&buffer);
  run();
  for (auto& [buffer, old] : before) {
    std::string now(old.size(), 0);
    driver_.read(now.data(), buffer->handle, buffer->skipped, now.size());
    // The host may have written other bytes meanwhile.
    for (size_t at = now == old ? now.size() : 0; at < now.size(); at++)
      if (now[at] != old[at]) buffer->onHost[at] = now[at];
  }
}

}  // namespace anywarp::vortex
