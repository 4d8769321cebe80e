// The part of Vulkan's C API that the device uses, from the Khronos specification.
#pragma once

#include <cstdint>

#include "devices/batched/library.h"

namespace anywarp::vulkan {

using Handle = void*;
using Result = int32_t;
using Flags = uint32_t;
using Size = uint64_t;
using Name = const char*;

// Every structure that is passed by pointer starts so.
#define ANYWARP_STRUCTURE(number) \
  uint32_t kind = number;         \
  const void* next = nullptr

struct ApplicationInfo {
  ANYWARP_STRUCTURE(0);
  Name application = nullptr;
  uint32_t applicationVersion = 0;
  Name engine = "anywarp";
  uint32_t engineVersion = 0, apiVersion = 0;
};

struct InstanceInfo {
  ANYWARP_STRUCTURE(1);
  Flags flags = 0;
  const ApplicationInfo* application = nullptr;
  uint64_t layersAndExtensions[4] = {};
};

struct QueueInfo {
  ANYWARP_STRUCTURE(2);
  Flags flags = 0;
  uint32_t family = 0, count = 1;
  const float* priorities = nullptr;
};

struct DeviceInfo {
  ANYWARP_STRUCTURE(3);
  Flags flags = 0;
  uint32_t queueCount = 1;
  const QueueInfo* queues = nullptr;
  uint64_t layers[2] = {};
  uint32_t extensionCount = 0;
  const Name* extensions = nullptr;
  const void* features = nullptr;
};

// Any of the structures that are a list of truth values or other 32-bit numbers.
struct Numbers {
  ANYWARP_STRUCTURE(0);
  alignas(8) uint32_t values[208] = {};
};

struct Extension {
  char name[256];
  uint32_t version;
};

struct QueueFamily {
  Flags flags;
  uint32_t rest[5];
};

struct MemoryProperties {
  uint32_t typeCount;
  struct {
    Flags flags;
    uint32_t heap;
  } types[32];
  uint32_t heapCount;
  struct {
    Size bytes;
    Flags flags;
  } heaps[16];
};

struct BufferInfo {
  ANYWARP_STRUCTURE(12);
  Flags flags = 0;
  Size bytes = 0;
  // A source and a target of copies, with a device address.
  Flags usage = 0x1 | 0x2 | 0x20 | 0x20000;
  uint32_t sharing = 0, familyCount = 0;
  const uint32_t* families = nullptr;
};

struct MemoryRequirements {
  Size bytes, alignment;
  uint32_t types;
};

struct AllocationInfo {
  ANYWARP_STRUCTURE(5);
  Size bytes = 0;
  uint32_t type = 0;
};

struct HostImport {
  ANYWARP_STRUCTURE(1000178000);
  Flags handleType = 0x80;
  void* pointer = nullptr;
};

struct AddressInfo {
  ANYWARP_STRUCTURE(1000244001);
  Handle buffer = nullptr;
};

// A shader module or a pipeline cache.
struct BytesInfo {
  ANYWARP_STRUCTURE(0);
  Flags flags = 0;
  size_t size = 0;
  const void* bytes = nullptr;
};

struct PushRange {
  Flags stages;
  uint32_t offset, bytes;
};

struct LayoutInfo {
  ANYWARP_STRUCTURE(30);
  Flags flags = 0;
  uint32_t setCount = 0;
  const Handle* sets = nullptr;
  uint32_t rangeCount = 1;
  const PushRange* ranges = nullptr;
};

struct SpecializationEntry {
  uint32_t id, offset;
  size_t bytes;
};

struct Specialization {
  uint32_t count;
  const SpecializationEntry* entries;
  size_t bytes;
  const void* values;
};

constexpr Flags kComputeStage = 0x20;

struct PipelineInfo {
  ANYWARP_STRUCTURE(29);
  Flags flags = 0;
  struct {
    ANYWARP_STRUCTURE(18);
    Flags flags = 0, stage = kComputeStage;
    Handle module = nullptr;
    Name entry = nullptr;
    const Specialization* specialization = nullptr;
  } stage;
  Handle layout = nullptr, base = nullptr;
  int32_t baseIndex = -1;
};

struct CommandBufferInfo {
  ANYWARP_STRUCTURE(40);
  Handle pool = nullptr;
  uint32_t level = 0, count = 1;
};

struct SubmitInfo {
  ANYWARP_STRUCTURE(4);
  uint64_t waits[3] = {};
  uint32_t count = 1;
  const Handle* commands = nullptr;
  uint64_t signals[2] = {};
};

struct BufferCopy {
  Size from, to, bytes;
};

#undef ANYWARP_STRUCTURE

#define ANYWARP_MAKES(Info) Result, Handle, const Info*, const void*, Handle*
#define ANYWARP_DESTROYS void, Handle, Handle, const void*
#define ANYWARP_VULKAN_CALLS(X)                                                                 \
  X(CreateInstance, Result, const InstanceInfo*, const void*, Handle*)                          \
  X(EnumeratePhysicalDevices, Result, Handle, uint32_t*, Handle*)                               \
  X(EnumerateDeviceExtensionProperties, Result, Handle, Name, uint32_t*, Extension*)            \
  X(GetPhysicalDeviceProperties2, void, Handle, Numbers*)                                       \
  X(GetPhysicalDeviceFeatures2, void, Handle, Numbers*)                                         \
  X(GetPhysicalDeviceMemoryProperties, void, Handle, MemoryProperties*)                         \
  X(GetPhysicalDeviceQueueFamilyProperties, void, Handle, uint32_t*, QueueFamily*)              \
  X(CreateDevice, ANYWARP_MAKES(DeviceInfo))                                                    \
  X(GetDeviceProcAddr, void*, Handle, Name)                                                     \
  X(GetDeviceQueue, void, Handle, uint32_t, uint32_t, Handle*)                                  \
  X(CreateBuffer, ANYWARP_MAKES(BufferInfo))                                                    \
  X(DestroyBuffer, ANYWARP_DESTROYS)                                                            \
  X(GetBufferMemoryRequirements, void, Handle, Handle, MemoryRequirements*)                     \
  X(AllocateMemory, ANYWARP_MAKES(AllocationInfo))                                              \
  X(FreeMemory, ANYWARP_DESTROYS)                                                               \
  X(BindBufferMemory, Result, Handle, Handle, Handle, Size)                                     \
  X(MapMemory, Result, Handle, Handle, Size, Size, Flags, void**)                               \
  X(GetBufferDeviceAddress, uint64_t, Handle, const AddressInfo*)                               \
  X(CreateShaderModule, ANYWARP_MAKES(BytesInfo))                                               \
  X(DestroyShaderModule, ANYWARP_DESTROYS)                                                      \
  X(CreatePipelineLayout, ANYWARP_MAKES(LayoutInfo))                                            \
  X(CreatePipelineCache, ANYWARP_MAKES(BytesInfo))                                              \
  X(GetPipelineCacheData, Result, Handle, Handle, size_t*, void*)                               \
  X(DestroyPipelineCache, ANYWARP_DESTROYS)                                                     \
  X(CreateComputePipelines, Result, Handle, Handle, uint32_t, const PipelineInfo*, const void*, \
    Handle*)                                                                                    \
  X(DestroyPipeline, ANYWARP_DESTROYS)                                                          \
  X(CreateCommandPool, ANYWARP_MAKES(Numbers))                                                  \
  X(ResetCommandPool, Result, Handle, Handle, Flags)                                            \
  X(AllocateCommandBuffers, Result, Handle, const CommandBufferInfo*, Handle*)                  \
  X(BeginCommandBuffer, Result, Handle, const Numbers*)                                         \
  X(EndCommandBuffer, Result, Handle)                                                           \
  X(CmdPipelineBarrier, void, Handle, Flags, Flags, Flags, uint32_t, const Numbers*, uint32_t,  \
    const void*, uint32_t, const void*)                                                         \
  X(CmdBindPipeline, void, Handle, uint32_t, Handle)                                            \
  X(CmdPushConstants, void, Handle, Handle, Flags, uint32_t, uint32_t, const void*)             \
  X(CmdDispatch, void, Handle, uint32_t, uint32_t, uint32_t)                                    \
  X(CmdCopyBuffer, void, Handle, Handle, Handle, uint32_t, const BufferCopy*)                   \
  X(CmdFillBuffer, void, Handle, Handle, Size, Size, uint32_t)                                  \
  X(CreateFence, ANYWARP_MAKES(Numbers))                                                        \
  X(ResetFences, Result, Handle, uint32_t, const Handle*)                                       \
  X(WaitForFences, Result, Handle, uint32_t, const Handle*, uint32_t, uint64_t)                 \
  X(QueueSubmit, Result, Handle, uint32_t, const SubmitInfo*, Handle)

struct Api : batched::Library {
  Api() : Library("libvulkan.so.1", "Vulkan's loader") {
#define ANYWARP_BIND(name, ...) bind(name, "vk" #name);
    ANYWARP_VULKAN_CALLS(ANYWARP_BIND)
#undef ANYWARP_BIND
  }

#define ANYWARP_DECLARE(name, ...) batched::Function<__VA_ARGS__> name;
  ANYWARP_VULKAN_CALLS(ANYWARP_DECLARE)
#undef ANYWARP_DECLARE
};

// Throws if the loader is absent.
const Api& vk();

// Fails with a message unless `result` is success.
void check(Result result, const char* doing);

}  // namespace anywarp::vulkan
