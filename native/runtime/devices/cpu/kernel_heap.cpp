#include "devices/cpu/kernel_heap.h"

#include <algorithm>
#include <map>

namespace anywarp::cpu {

KernelHeap& KernelHeap::of(Device& device) {
  static std::mutex mutex;
  static auto& heaps = *new std::map<Device*, KernelHeap>;
  std::lock_guard lock(mutex);
  // The Python API may add devices at any time.
  for (int i = heaps.size(); i < Context::count(); i++)
    heaps.try_emplace(&Context::at(i).device, Context::at(i));
  return heaps.at(&device);
}

size_t KernelHeap::limit() {
  std::lock_guard lock(context_.preferencesMutex);
  return context_.preferences.limits[cudaLimitMallocHeapSize];
}

void* KernelHeap::takeSmall(size_t bytes) {
  std::vector<void*>& spare = spareBySize_[bytes / kAlignment];
  if (spare.empty()) {
    char* slab = static_cast<char*>(context_.device.allocate(kSlab, MemoryKind::Device));
    if (!slab) return nullptr;
    slabs_.push_back(slab);
    for (size_t piece = kSlab / bytes; piece-- > 0;) spare.push_back(slab + piece * bytes);
  }
  void* pointer = spare.back();
  spare.pop_back();
  return pointer;
}

void* KernelHeap::allocate(size_t wanted) {
  size_t most = limit();
  if (wanted > std::min(most, context_.device.properties().totalGlobalMem)) return nullptr;
  size_t bytes = std::max(kAlignment, (wanted + kAlignment - 1) / kAlignment * kAlignment);
  std::lock_guard lock(mutex_);
  if (used_ + bytes > most) return nullptr;
  void* pointer = bytes <= largestSmall_ ? takeSmall(bytes)
                                         : context_.device.allocate(wanted, MemoryKind::Device);
  if (pointer) used_ += sizes_[pointer] = bytes;
  return pointer;
}

bool KernelHeap::release(void* pointer) {
  std::lock_guard lock(mutex_);
  auto found = sizes_.extract(pointer);
  if (!found) return false;
  used_ -= found.mapped();
  if (found.mapped() <= largestSmall_) {
    spareBySize_[found.mapped() / kAlignment].push_back(pointer);
  } else {
    context_.device.release(pointer, MemoryKind::Device);
  }
  return true;
}

void KernelHeap::clear() {
  std::lock_guard lock(mutex_);
  for (const auto& [pointer, bytes] : sizes_)
    if (bytes > largestSmall_) context_.device.release(pointer, MemoryKind::Device);
  for (void* slab : slabs_) context_.device.release(slab, MemoryKind::Device);
  sizes_.clear();
  slabs_.clear();
  spareBySize_ = {};
  used_ = 0;
}

}  // namespace anywarp::cpu
