#include "core/advice.h"

#include <map>
#include <mutex>

namespace anywarp::advice {
namespace {

// Each entry holds up to the next one.
using Ranges = std::map<uintptr_t, Advice>;

std::mutex mutex;
Ranges& ranges = *new Ranges{{0, {}}};

template <class Action>
auto withRange(const void* start, size_t bytes, Action action) {
  auto splitAt = [](uintptr_t address) {
    return ranges.emplace(address, std::prev(ranges.upper_bound(address))->second).first;
  };
  std::lock_guard lock(mutex);
  return action(splitAt(uintptr_t(start)), splitAt(uintptr_t(start) + bytes));
}

}  // namespace

void change(const void* start, size_t bytes, const std::function<void(Advice&)>& edit) {
  withRange(start, bytes, [&](auto at, auto end) {
    for (; at != end; ++at) edit(at->second);
  });
}

void forget(const void* start, size_t bytes) {
  withRange(start, bytes, [](auto at, auto end) {
    if (at == end) return;
    at->second = {};
    ranges.erase(++at, end);
  });
}

Advice common(const void* start, size_t bytes) {
  return withRange(start, bytes, [](auto at, auto end) {
    Advice shared = at->second;
    for (; at != end; ++at) {
      const Advice& part = at->second;
      shared.isReadMostly &= part.isReadMostly;
      for (int Advice::* device : {&Advice::preferredDevice, &Advice::lastPrefetch})
        if (shared.*device != part.*device) shared.*device = cudaInvalidDeviceId;
      for (int device : std::set<int>(shared.accessedBy))
        if (!part.accessedBy.count(device)) shared.accessedBy.erase(device);
    }
    return shared;
  });
}

}  // namespace anywarp::advice
