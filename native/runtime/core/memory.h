// Knows every allocation, so that a pointer can be traced to its device and bounds.
#pragma once

#include <optional>

#include "core/context.h"

namespace anywarp::memory {

struct Allocation {
  char* start;
  size_t bytes;
  MemoryKind kind;
  Context* context;
  unsigned flags = 0;
  char* onDevice = start;
  bool isVariable = false;  // Belongs to a program, which alone may free it.
  bool isPooled = false;
  bool isMapped = false;  // By the program, at addresses that it reserved.
  const void* owner = nullptr;

  bool isHost() const { return kind == MemoryKind::Pinned || kind == MemoryKind::Registered; }
};

// Zero bytes give a null pointer.
void* allocate(Context& context, size_t bytes, MemoryKind kind, unsigned flags = 0,
               const void* owner = nullptr);

// Records memory that was obtained elsewhere. Fails if it overlaps an allocation.
void track(const Allocation& allocation);
void forget(const void* start);
bool overlapsAny(const void* start, size_t bytes);

// The allocation that holds this address; none for plain host memory.
std::optional<Allocation> find(const void* pointer);

// Forgets an allocation and gives its memory back. No work may still use it.
void release(const Allocation& allocation);
// With an owner, only what it owns.
void releaseAll(const Context& context, const void* owner = nullptr);

}  // namespace anywarp::memory
