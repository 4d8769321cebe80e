// Memory that exists apart from the addresses at which it is mapped.
#pragma once

#include <cstddef>

namespace anywarp::platform {

// Addresses with nothing behind them, at `wish` if that is free; or null. `unmapPages` frees them.
char* reserveAddresses(size_t bytes, size_t alignment, void* wish);
// Leaves addresses reserved, with nothing behind them.
void clearAddresses(void* start, size_t bytes);
bool allowAccess(void* start, size_t bytes, bool reads, bool writes);

// Zeroed pages that can be given a second address; or null. `unmapPages` frees each address.
char* mapSharablePages(size_t bytes);
// False if something is at `second` already.
bool aliasPages(void* start, size_t bytes, void* second);

class SharedMemory {
 public:
  // Both leave `bytes()` zero if they fail.
  static SharedMemory create(size_t bytes);
  static SharedMemory import(int descriptor);
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory();

  size_t bytes() const;
  // Nothing may access the mapping yet.
  bool mapAt(void* start, size_t bytes, size_t offset) const;
  // A new file descriptor for another process to import, or -1.
  int share() const;

 private:
  explicit SharedMemory(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace anywarp::platform
