// What a program has said about ranges of managed memory, kept so that it can ask again.
#pragma once

#include <driver_types.h>

#include <functional>
#include <set>
#include <vector>

namespace anywarp::advice {

struct Advice {
  bool isReadMostly = false;
  int preferredDevice = cudaInvalidDeviceId, lastPrefetch = cudaInvalidDeviceId;
  std::set<int> accessedBy;
};

void change(const void* start, size_t bytes, const std::function<void(Advice&)>& edit);
void forget(const void* start, size_t bytes);
// What holds for the whole of a range.
Advice common(const void* start, size_t bytes);

}  // namespace anywarp::advice
