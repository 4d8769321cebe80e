// Device memory. It is kept apart from the host's heap and has slack around it: many programs
// overrun an array slightly, which a GPU forgives and malloc's bookkeeping would not.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

namespace anywarp::cpu {

class Heap {
 public:
  void* allocate(size_t bytes);
  void release(void* pointer);

 private:
  struct Extent {
    char* start;
    size_t bytes;
  };

  char* mapWithSlack(size_t bytes, bool dense, Extent& mapping);
  void addGap(char* start, size_t bytes);
  Extent takeGap(std::map<char*, size_t>::iterator gap);

  std::mutex mutex_;
  std::unordered_map<void*, Extent> ownMappings_;
  std::unordered_map<void*, size_t> slabPieces_;
  std::map<char*, size_t> gaps_;
  std::set<std::pair<size_t, char*>> gapsBySize_;
  unsigned mappingsMade_ = 0;
};

}  // namespace anywarp::cpu
