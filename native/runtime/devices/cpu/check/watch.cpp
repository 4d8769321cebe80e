#include "devices/cpu/check/watch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "platform/introspection.h"

namespace anywarp::cpu::check {
namespace {

// An address this near to shared memory was meant to be in it.
constexpr size_t kSharedMargin = 64 << 10;

unsigned threadsOf(const BlockState& state) {
  return state.blockSize[0] * state.blockSize[1] * state.blockSize[2];
}

size_t distance(const char* address, const char* start, size_t bytes) {
  return address < start           ? start - address
         : address < start + bytes ? 0
                                   : address - start - bytes + 1;
}

std::string nameOf(Strength strength, bool writes) {
  if (strength == Strength::Atomic && writes) return "atomic update";
  return std::string(strength == Strength::Volatile ? "volatile " : "") +
         (writes ? "write" : "read");
}

}  // namespace

// Returns null unless the access is an ordinary one, to the region that its site last touched.
template <bool writes>
inline char* Watch::checkQuickly(unsigned site, unsigned thread, char* address, size_t bytes,
                                 const char* value) {
  const Probe& probe = probes_[site];
  Region& region = *probe.region;
  size_t offset = address - region.start;
  if ((offset | bytes) % 4 || uintptr_t(address) & (probe.alignment - 1)) return nullptr;
  if (!region.holds(address, bytes) || region.shadow.isFine()) return nullptr;
  if (writes && probe.strength != Strength::Plain) return nullptr;
  Stamp access = order_.now | probe.stamp | stamp::by(thread);
  for (size_t done = 0; done < bytes; done += 4)
    if (writes ? !races_.tryPlainWrite(region, offset + done, access, value + done)
               : !races_.tryRead(region, offset + done, access))
      return nullptr;
  if (writes) waits.wrote(thread, site);
  return region.real + offset;
}

Watch::Watch(const Table& table, const std::string& kernel, bool spins, LaunchOrder& launch,
             const BlockState& state)
    : state_(state),
      reporter_(table, kernel, state),
      order_(launch, threadsOf(state)),
      races_(order_, spins),
      exposed_(threadsOf(state)),
      waits(reporter_, threadsOf(state)) {
  read = [](Probes* self, unsigned site, unsigned thread, char* address) {
    // The commonest read of all finds that it has nothing to record, and needs not even a frame.
    const Probe& probe = of(self).probes_[site];
    const Region& region = *probe.region;
    size_t offset = address - region.start;
    Stamp access = of(self).order_.now | probe.stamp | stamp::by(thread);
    if (probe.bytes == 4 && offset % 4 == 0 && region.holds(address, 4) &&
        of(self).races_.isRoutine(region, offset, access))
      return region.real + offset;
    return of(self).checkRead(site, thread, address);
  };
  write = [](Probes* self, unsigned site, unsigned thread, char* address, unsigned long value) {
    const char* source = reinterpret_cast<const char*>(&value);
    size_t bytes = of(self).probes_[site].bytes;
    char* real = of(self).checkQuickly<true>(site, thread, address, bytes, source);
    return real ? real : of(self).check({site, thread, address, bytes, source});
  };
  span = [](Probes* self, unsigned site, unsigned thread, char* address, size_t bytes,
            const char* source) {
    return of(self).checkSpan({site, thread, address, bytes, source, true});
  };
  stray = [](Probes* self, unsigned site, unsigned thread, long offset, size_t bytes) {
    const Object& object = of(self).reporter_.table.objects[of(self).probes_[site].object];
    return of(self).refuseStray({site, thread, nullptr, bytes}, offset, object.bytes,
                                object.describe());
  };
  event = [](Probes* self, unsigned site, unsigned thread, char* address) {
    of(self).handle(site, thread, address);
  };

  for (const Site& site : table.sites)
    probes_.push_back({site, &nowhere_, stamp::at(site.place, site.strength)});
  for (const Object& object : table.objects) {
    sharedByObject_.push_back(nullptr);
    if (object.kind != Object::Shared && object.kind != Object::DynamicShared) continue;
    size_t bytes = object.kind == Object::Shared ? object.bytes : state.dynamicSharedBytes;
    Region& region = shared_.emplace_back(Region::Shared, state.shared + object.position, bytes);
    region.name = object.describe();
    region.shadow.cover(bytes);
    sharedByObject_.back() = &region;
  }
}

void Watch::startBlock() {
  order_.start(state_.blockNumber());
  waits.startBlock();
  for (Region& region : shared_) region.shadow.validFrom = order_.started;
}

void Watch::meet(unsigned warp, Lanes group, Lanes mask, Lanes live) {
  waits.meet(warp, group, mask, live);
  order_.meet(warp, group | (mask & ~live), group == live);
}

__attribute__((noinline)) char* Watch::checkRead(unsigned site, unsigned thread, char* address) {
  size_t bytes = probes_[site].bytes;
  char* real = bytes == 4 ? checkQuickly<false>(site, thread, address, 4, nullptr)
                          : checkQuickly<false>(site, thread, address, bytes, nullptr);
  return real ? real : check({site, thread, address, bytes});
}

char* Watch::checkSpan(Access access) {
  if (access.bytes == 0) return access.address;
  if (probes_[access.site].action == Action::Read)
    if (char* real =
            checkQuickly<false>(access.site, access.thread, access.address, access.bytes, nullptr))
      return real;
  std::string filling;
  if (probes_[access.site].action == Action::Fill && access.bytes < kSharedMargin) {
    access.value = filling.assign(access.bytes, char(uintptr_t(access.value))).data();
  } else if (probes_[access.site].action == Action::Fill) {
    access.value = nullptr;
  }
  return check(access);
}

char* Watch::check(const Access& access) {
  Probe& probe = probes_[access.site];
  if (!probe.region->holds(access.address, access.bytes)) {
    if (access.address && access.address == reinterpret_cast<char*>(state_.gridCounter)) {
      if (probe.action == Action::Update) order_.launch.arriveAtGridBarrier();
      return access.address;
    }
    if (probe.object < 0 && size_t(access.address - state_.stacks) < state_.stackBytes)
      return checkPrivate(access);
    Region* found = locate(access);
    if (!found || !found->holds(access.address, access.bytes)) return refuse(access, found);
    if (found->kind == Region::Code)
      return probe.action == Action::Read ? access.address : refuse(access, found);
    probe.region = found;
  }
  Region& region = *probe.region;
  if (uintptr_t(access.address) & (probe.alignment - 1))
    reporter_.report("misaligned", access.site, access.thread, 0, [&](Finding& finding) {
      finding.message = "misaligned " + describe(access) + ", which needs a multiple of " +
                        std::to_string(probe.alignment);
      region.explain(access.address, finding);
    });
  track(access, region);
  return region.real + (access.address - region.start);
}

void Watch::track(const Access& access, Region& region) {
  const Probe& probe = probes_[access.site];
  size_t offset = access.address - region.start;
  Stamp stamp = order_.now | probe.stamp | stamp::by(access.thread);
  RaceFinder::Outcome outcome;
  if (probe.action == Action::Read) {
    outcome = races_.read(region, offset, access.bytes, stamp);
  } else {
    bool overlaps = size_t(std::abs(access.value - (region.real + offset))) < access.bytes;
    outcome = races_.write(region, offset, access.bytes, stamp, overlaps ? nullptr : access.value);
    if (probe.strength != Strength::Plain)
      order_.signal(access.thread, access.address, probe.releases,
                    races_.spins() && region.kind != Region::Shared);
    if (probe.action != Action::Update) waits.wrote(access.thread, access.site);
  }
  if (outcome.verdict != RaceFinder::Ordered) reportRace(access, region, outcome);
  // A struct that is copied whole may have padding, or members that nothing will use.
  if (probe.needsValue && outcome.uninitialized >= (access.isSpan ? access.bytes : 1))
    reporter_.report("uninitialized", access.site, access.thread, 0, [&](Finding& finding) {
      finding.message = describe(access) + " that nothing has written";
      region.explain(access.address, finding);
    });
}

void Watch::handle(unsigned site, unsigned thread, char* address) {
  const Probe& probe = probes_[site];
  switch (probe.action) {
    case Action::Observed:
      return observe(probe, thread, address);
    case Action::Fence:
      return order_.fence();
    case Action::Wait:
      regions::kernelPlace = &reporter_.table.places[probe.place];
      return waits.arrive(thread, site);
    case Action::Shuffle:
      return waits.willShuffle(thread);
    case Action::PassedGrid:
      order_.passGridBarrier();
      return waits.progress();
    case Action::Expose:
      return exposed_[thread].push_back({address, reporter_.table.objects[probe.object].bytes});
    case Action::Conceal:
      return exposed_[thread].resize(exposed_[thread].size() - probe.bytes);
    default:
      return waits.progress();
  }
}

// The site of the read itself comes just before.
void Watch::observe(const Probe& probe, unsigned thread, char* address) {
  const Region& region = *(&probe)[-1].region;
  if (!region.holds(address, probe.bytes)) return;
  order_.observe(thread, address);
  uint64_t value = 0;
  memcpy(&value, region.real + (address - region.start), std::min<size_t>(probe.bytes, 8));
  waits.polled(thread, address, value,
               region.kind == Region::Shared   ? Waits::Block
               : region.kind == Region::Device ? Waits::Device
                                               : Waits::Host);
}

Region* Watch::locate(const Access& access) {
  if (int object = probes_[access.site].object; object >= 0) {
    if (sharedByObject_[object]) return sharedByObject_[object];
    return regions::find(state_.variables[reporter_.table.objects[object].position]);
  }
  if (shared_.empty() ||
      distance(access.address, state_.shared, state_.sharedBytes) > kSharedMargin)
    return regions::find(access.address);
  return &*std::min_element(shared_.begin(), shared_.end(), [&](Region& left, Region& right) {
    return distance(access.address, left.start, left.bytes) <
           distance(access.address, right.start, right.bytes);
  });
}

char* Watch::checkPrivate(const Access& access) {
  const std::vector<Exposed>& own = exposed_[access.thread];
  const Exposed* nearest = nullptr;
  for (auto each = own.rbegin(); each != own.rend(); ++each) {
    size_t offset = access.address - each->start;
    if (offset < each->bytes && access.bytes <= each->bytes - offset) return access.address;
    if (!nearest || distance(access.address, each->start, each->bytes) <
                        distance(access.address, nearest->start, nearest->bytes))
      nearest = &*each;
  }
  if (nearest && distance(access.address, nearest->start, nearest->bytes) < kSharedMargin / 2)
    return refuseStray(access, access.address - nearest->start, nearest->bytes,
                       "a private variable");
  reporter_.report("out-of-bounds", access.site, access.thread, 1, [&](Finding& finding) {
    finding.message = "out-of-bounds " + describe(access);
    finding.memory = "in private memory, but in no live variable of this thread";
  });
  return sink(access.bytes);
}

char* Watch::refuseStray(const Access& access, ptrdiff_t offset, size_t bytes,
                         const std::string& name) {
  if (access.bytes)
    reporter_.report("out-of-bounds", access.site, access.thread, 0, [&](Finding& finding) {
      finding.message = "out-of-bounds " + describe(access);
      finding.memory = describeOffset(offset, bytes, name);
    });
  return sink(access.bytes);
}

char* Watch::refuse(const Access& access, const Region* near) {
  bool isFreed = near && near->isFreed() && !distance(access.address, near->start, near->bytes);
  bool isHost = !near && platform::isMapped(access.address);
  const char* kind = isFreed ? "use-after-free" : isHost ? "host-memory" : "out-of-bounds";
  reporter_.report(kind, access.site, access.thread, 0, [&](Finding& finding) {
    finding.message = isFreed  ? describe(access) + " that were freed"
                      : isHost ? describe(access) + " in plain host memory"
                               : "out-of-bounds " + describe(access);
    if (near) return near->explain(access.address, finding);
    char address[32];
    snprintf(address, sizeof address, "0x%zx", size_t(access.address));
    finding.memory = std::string("at address ") + address +
                     (isHost ? ", which is neither managed, pinned nor registered"
                             : ", which is in no allocation");
  });
  return sink(access.bytes);
}

// Where a refused access goes instead, so that the kernel can go on. Reads find zeros.
char* Watch::sink(size_t bytes) {
  constexpr size_t kUsual = 4096;
  if (bytes >= sinkBytes_) {
    try {
      sink_ = sinks_.emplace_back().reset(bytes + kUsual);
      sinkBytes_ = bytes + kUsual;
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }
  return static_cast<char*>(memset(sink_, 0, std::min(bytes, kUsual)));
}

std::string Watch::describe(const Access& access) const {
  const Probe& probe = probes_[access.site];
  return nameOf(probe.strength, probe.action != Action::Read) + " of " +
         counted(access.bytes, "byte");
}

void Watch::reportRace(const Access& access, const Region& region,
                       const RaceFinder::Outcome& outcome) {
  bool isShared = region.kind == Region::Shared, isRace = outcome.verdict == RaceFinder::Race;
  const char* kind = !isRace ? "lock-step" : isShared ? "shared-race" : "global-race";
  unsigned place = stamp::place(outcome.rival);
  reporter_.report(kind, access.site, access.thread, place, [&](Finding& finding) {
    finding.message = describe(access) + (isRace ? " races" : " relies on a warp's lock-step") +
                      (isShared ? " in shared memory" : " in global memory");
    std::string role =
        "not ordered with the " + nameOf(stamp::strength(outcome.rival), outcome.rivalWrote);
    uint64_t block = order_.launch.blockOf(stamp::epoch(outcome.rival)).value_or(0);
    finding.related.push_back(reporter_.party(role, place, stamp::thread(outcome.rival), block));
    region.explain(access.address, finding);
  });
}

}  // namespace anywarp::cpu::check
