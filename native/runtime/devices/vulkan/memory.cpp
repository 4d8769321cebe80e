#include "devices/vulkan/memory.h"

#include "core/status.h"
#include "platform/address_space.h"

namespace anywarp::vulkan {
namespace {

enum : Flags { kOnDevice = 1, kHostVisible = 2 | 4, kHostCached = 8 };
// Linux maps nothing near here unless it is asked to. Each device gets a stretch of its own.
constexpr uint64_t kQuietAddresses = 1ull << 45, kStretch = 1ull << 41;

std::shared_ptr<void> owning(void* pages, size_t bytes) {
  return {pages, [bytes](void* start) { platform::unmapPages(start, bytes); }};
}

}  // namespace

Buffer::~Buffer() {
  vk().DestroyBuffer(device, handle, nullptr);
  vk().FreeMemory(device, memory, nullptr);
}

Memory::Memory(Adapter& adapter)
    : importsHostMemory(!batched::isHidden("host-memory") &&
                        adapter.want("VK_EXT_external_memory_host")),
      adapter_(adapter) {
  if (importsHostMemory)
    importUnit_ = std::max<size_t>(importUnit_, adapter.properties(1000178002).values[0]);
}

std::optional<uint32_t> Memory::typeAmong(uint32_t allowed, Flags needed) const {
  for (uint32_t type = 0; type < adapter_.memory.typeCount; type++)
    if (allowed >> type & 1 && (adapter_.memory.types[type].flags & needed) == needed) return type;
  return std::nullopt;
}

size_t Memory::deviceBytes() const {
  return adapter_.memory.heaps[adapter_.memory.types[typeAmong(~0u, kOnDevice).value_or(0)].heap]
      .bytes;
}

std::shared_ptr<Buffer> Memory::create(size_t bytes, Flags needed, Flags preferred,
                                       void* imported) {
  Handle device = adapter_.device();
  auto buffer = std::make_shared<Buffer>(device);
  HostImport import;
  import.pointer = imported;
  Numbers external = {1000072000, nullptr, {import.handleType}};
  BufferInfo info;
  info.bytes = bytes, info.next = imported ? &external : nullptr;
  if (vk().CreateBuffer(device, &info, nullptr, &buffer->handle)) return nullptr;
  MemoryRequirements required;
  vk().GetBufferMemoryRequirements(device, buffer->handle, &required);
  if (imported) {
    auto ask = reinterpret_cast<Result (*)(Handle, Flags, const void*, Numbers*)>(
        vk().GetDeviceProcAddr(device, "vkGetMemoryHostPointerPropertiesEXT"));
    Numbers types = {1000178001};
    if (ask(device, import.handleType, imported, &types)) return nullptr;
    required.types &= types.values[0];
  }
  std::optional<uint32_t> type = typeAmong(required.types, needed | preferred);
  if (!type && !(type = typeAmong(required.types, needed))) return nullptr;
  Numbers withAddress = {1000060000, imported ? &import : nullptr, {2}};
  AllocationInfo allocation;
  allocation.next = &withAddress, allocation.bytes = required.bytes, allocation.type = *type;
  if (vk().AllocateMemory(device, &allocation, nullptr, &buffer->memory) ||
      vk().BindBufferMemory(device, buffer->handle, buffer->memory, 0))
    return nullptr;
  AddressInfo of;
  of.buffer = buffer->handle;
  buffer->address = vk().GetBufferDeviceAddress(device, &of);
  return buffer;
}

std::shared_ptr<Buffer> Memory::staging(size_t bytes) {
  std::shared_ptr<Buffer> buffer = create(bytes, kHostVisible, kHostCached);
  void* mapped = nullptr;
  if (!buffer || vk().MapMemory(buffer->device, buffer->memory, 0, bytes, 0, &mapped))
    fail(cudaErrorMemoryAllocation, "Vulkan has no memory left for copies");
  buffer->first = static_cast<char*>(mapped);
  return buffer;
}

uint64_t Memory::shift() {
  std::call_once(probed_, [&] {
    static std::atomic<unsigned> devices{0};
    std::shared_ptr<Buffer> probe = staging(kAllocationAlignment);
    if (probe->address == uintptr_t(probe->first) && !batched::isHidden("same-addresses")) return;
    shift_ = kQuietAddresses + 2 * kStretch * devices++ - probe->address / kStretch * kStretch;
  });
  return shift_;
}

std::optional<batched::Region> Memory::obtain(size_t bytes, MemoryKind kind) {
  std::shared_ptr<Buffer> buffer;
  if (kind == MemoryKind::Device) {
    if (bytes + kAllocationAlignment > adapter_.largestAllocation) return std::nullopt;
    if (!(buffer = create(bytes + kAllocationAlignment, 0, kOnDevice))) return std::nullopt;
    buffer->first = reinterpret_cast<char*>(buffer->address + shift());
  } else {
    size_t whole = (bytes + importUnit_ - 1) / importUnit_ * importUnit_;
    char* pages = whole > adapter_.largestAllocation ? nullptr : platform::mapSharablePages(whole);
    if (!pages) return std::nullopt;
    std::shared_ptr<void> mapping = owning(pages, whole);
    if (!(buffer = create(whole, kHostVisible, kHostCached, pages)))
      fail(cudaErrorMemoryAllocation,
           adapter_.name + " cannot share " + std::to_string(bytes) + " bytes with the host");
    buffer->mappings.push_back(mapping);
    buffer->first = reinterpret_cast<char*>(buffer->address + shift());
    if (buffer->first != pages) {
      if (!platform::aliasPages(pages, whole, buffer->first))
        fail(cudaErrorNotSupported,
             "the host cannot map memory at the addresses that " + adapter_.name + " uses");
      buffer->mappings.push_back(owning(buffer->first, whole));
    }
  }
  char* start = buffer->first + -uintptr_t(buffer->first) % kAllocationAlignment;
  return batched::Region{start, bytes, kind, start, buffer};
}

batched::Region Memory::adopt(char* start, size_t bytes) {
  size_t before = uintptr_t(start) % importUnit_;
  size_t whole = (before + bytes + importUnit_ - 1) / importUnit_ * importUnit_;
  auto buffer =
      importsHostMemory ? create(whole, kHostVisible, kHostCached, start - before) : nullptr;
  if (!buffer) return {start, bytes, MemoryKind::Registered, nullptr};
  buffer->first = start - before;
  char* inKernels = reinterpret_cast<char*>(buffer->address + shift() + before);
  return {start, bytes, MemoryKind::Registered, inKernels, buffer};
}

}  // namespace anywarp::vulkan
