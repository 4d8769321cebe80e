// The memory that kernels may touch. Allocations lie far apart and no address is used twice, so a
// bad address names the allocation that it belongs to. Those of device memory are not mapped at
// all: kernels and copies are sent to where the bytes really are, and the host faults.
#pragma once

#include <functional>
#include <string>

#include "core/device.h"
#include "devices/cpu/check/host_trace.h"
#include "devices/cpu/check/shadow.h"

namespace anywarp::cpu::check {

// Who allocated or freed: the host, or a line of a kernel.
struct Origin {
  const HostTrace* host = nullptr;
  const Place* kernel = nullptr;

  Place place() const { return kernel ? *kernel : host ? placeOf(*host) : Place(); }
};

struct Region {
  enum Kind { Device, Managed, Pinned, Registered, Mapped, Shared, Code };

  Region(Kind kind, char* start, size_t bytes)
      : start(start), real(start), usable(bytes), kind(kind), bytes(bytes) {}

  bool holds(const char* address, size_t count) const {
    size_t offset = address - start, limit = usable.load(std::memory_order_relaxed);
    return offset < limit && count <= limit - offset;
  }
  bool isFreed() const { return usable != bytes; }

  // Says where an address lies, and adds who allocated and freed the region.
  void explain(const char* address, Finding& finding) const;

  char *start, *real;
  std::atomic<size_t> usable;
  const Kind kind;
  Shadow shadow;
  const size_t bytes;
  std::string name;
  Origin allocated, freed;
  Zeroed store;
};

std::string describeOffset(ptrdiff_t offset, size_t bytes, const std::string& name);

namespace regions {

// While set, allocations on this thread are a kernel's, made at that line.
extern thread_local const Place* kernelPlace;

// Returns null when memory is exhausted.
void* allocate(size_t bytes, MemoryKind kind);
void release(void* start);
// Memory that the host or the loader owns.
void adopt(Region::Kind kind, void* start, size_t bytes);
// Kernels that are running may go on using it.
void forget(void* start);
void rename(const void* address, std::string name);

// The region that holds an address or, in the gaps between allocations, the nearest.
Region* find(const void* address);
void forEach(const std::function<void(const Region&)>& visit);

}  // namespace regions
}  // namespace anywarp::cpu::check
