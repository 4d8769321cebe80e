#include "platform/address_space.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>

namespace anywarp::platform {
namespace {

char* mapNothing(void* start, size_t bytes, int flags) {
  void* mapped =
      mmap(start, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return mapped == MAP_FAILED ? nullptr : static_cast<char*>(mapped);
}

}  // namespace

char* reserveAddresses(size_t bytes, size_t alignment, void* wish) {
  if (char* wished = wish ? mapNothing(wish, bytes, 0) : nullptr) {
    if (uintptr_t(wished) % alignment == 0) return wished;
    munmap(wished, bytes);
  }
  char* roomy = bytes + alignment > bytes ? mapNothing(nullptr, bytes + alignment, 0) : nullptr;
  if (!roomy) return nullptr;
  size_t before = -uintptr_t(roomy) % alignment;
  if (before) munmap(roomy, before);
  munmap(roomy + before + bytes, alignment - before);
  return roomy + before;
}

char* mapSharablePages(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

bool aliasPages(void* start, size_t bytes, void* second) {
  char* reserved = reserveAddresses(bytes, 1, second);
  if (reserved == second && mremap(start, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, second) == second)
    return true;
  if (reserved) munmap(reserved, bytes);
  return false;
}

void clearAddresses(void* start, size_t bytes) { mapNothing(start, bytes, MAP_FIXED); }

bool allowAccess(void* start, size_t bytes, bool reads, bool writes) {
  return mprotect(start, bytes, (reads ? PROT_READ : 0) | (writes ? PROT_WRITE : 0)) == 0;
}

SharedMemory SharedMemory::create(size_t bytes) {
  int descriptor = memfd_create("anywarp", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, bytes) == 0) return SharedMemory(descriptor);
  close(descriptor);
  return SharedMemory(-1);
}

SharedMemory SharedMemory::import(int descriptor) {
  return SharedMemory(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

SharedMemory::~SharedMemory() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t SharedMemory::bytes() const {
  struct stat status;
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

bool SharedMemory::mapAt(void* start, size_t bytes, size_t offset) const {
  return mmap(start, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, descriptor_, offset) != MAP_FAILED;
}

int SharedMemory::share() const { return dup(descriptor_); }

}  // namespace anywarp::platform
