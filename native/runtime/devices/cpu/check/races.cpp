#include "devices/cpu/check/races.h"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

namespace anywarp::cpu::check {

using stamp::kBusy, stamp::kCrowded, stamp::kFlags, stamp::kPaired;
constexpr auto kRelaxed = std::memory_order_relaxed;

// One access, at one of its cells.
struct RaceFinder::Visit {
  Region& region;
  const Stamp access, floor;
  const bool isShared;
  Outcome outcome = {};
  Cell* cell = nullptr;
  std::atomic<Stamp>* spare = nullptr;
  size_t offset = 0, bytes = 0;

  // Of two workers that each set one field and then load the other, one must see both.
  void set(std::atomic<Stamp>& field, Stamp value) const {
    isShared ? field.store(value, kRelaxed) : field.store(value);
  }
};

template <class Each>
RaceFinder::Outcome RaceFinder::forEachCell(Region& region, size_t offset, size_t bytes,
                                            Stamp access, Each each) {
  Visit visit = {region, access, floorOf(region), region.kind == Region::Shared};
  Shadow& shadow = region.shadow;
  if ((offset | bytes) % 4 && !shadow.isFine()) shadow.refine();
  unsigned shift = shadow.isFine() ? 0 : 2;
  const Layer& layer = shift ? shadow.words : shadow.bytes;
  visit.bytes = 1 << shift;
  for (visit.offset = offset; visit.offset < offset + bytes; visit.offset += visit.bytes) {
    if (!shift) shadow.inherit(visit.offset);
    visit.cell = &layer.cells[visit.offset >> shift];
    visit.spare = &layer.spares[visit.offset >> shift];
    if (each(visit) < shadow.validFrom.load(kRelaxed)) visit.outcome.uninitialized += visit.bytes;
  }
  order_.noteAccess(stamp::thread(access));
  return visit.outcome;
}

inline bool RaceFinder::isConcurrent(Stamp earlier, const Visit& visit, bool wrote) {
  return earlier >= visit.floor &&
         !order_.happensBefore(earlier, wrote, stamp::thread(visit.access));
}

// What it would mean if the two were concurrent.
inline RaceFinder::Verdict RaceFinder::judge(Stamp earlier, const Visit& visit) const {
  Strength weaker = std::min(stamp::strength(earlier), stamp::strength(visit.access));
  Strength stronger = std::max(stamp::strength(earlier), stamp::strength(visit.access));
  if (stronger != Strength::Volatile) return weaker == Strength::Plain ? Race : Ordered;
  if (weaker == Strength::Volatile && !visit.isShared) return Ordered;
  if (order_.isOwn(earlier) && stamp::thread(earlier) / 32 == stamp::thread(visit.access) / 32)
    return LockStep;
  return weaker == Strength::Volatile && spins_ ? Ordered : Race;
}

inline void RaceFinder::compare(Stamp earlier, bool wrote, Visit& visit) {
  if (earlier < visit.floor) return;
  Verdict verdict = judge(earlier, visit);
  if (verdict <= visit.outcome.verdict || !isConcurrent(earlier, visit, wrote)) return;
  // Otherwise it is the access of a launch on another stream.
  if (order_.isOwn(earlier) || order_.launch.blockOf(stamp::epoch(earlier)))
    visit.outcome = {verdict, wrote, earlier, visit.outcome.uninitialized};
}

inline void RaceFinder::compareWithPair(Stamp earlier, bool wrote, Visit& visit) {
  if (earlier < visit.floor) return;
  compare(earlier, wrote, visit);
  if (!(earlier & kPaired)) return;
  // Reads and signals share the spare, which is marked when it holds a signal.
  if (Stamp spare = visit.spare->load(); bool(spare & kPaired) == wrote)
    compare(spare, wrote, visit);
}

// Keeps two concurrent readers, and prefers two that no barrier or warp operation could order.
inline void RaceFinder::recordRead(Visit& visit) {
  std::atomic<Stamp>& field = visit.cell->read;
  Stamp first = field.load(kRelaxed);
  if (isRepresented(first, visit.access, visit.floor)) return;
  if (!isConcurrent(first, visit)) {
    bool keepsPair = first >= visit.floor && first & kCrowded;
    return visit.set(field, visit.access | (keepsPair ? kPaired | kCrowded : 0));
  }
  bool isFar = visit.isShared ? stamp::thread(first) / 32 != stamp::thread(visit.access) / 32
                              : !order_.isOwn(first);
  if (first & kPaired && !isFar) return;
  visit.spare->store(visit.access, kRelaxed);
  visit.set(field, first | kPaired | (isFar ? kCrowded : 0));
}

// Concurrent atomics leave the first in place, so that a contended cell is only read.
inline Stamp RaceFinder::recordSignal(Visit& visit) {
  std::atomic<Stamp>& field = visit.cell->write;
  Stamp first = field.load();
  if (stamp::strength(first) != Strength::Atomic || !isConcurrent(first, visit))
    return visit.isShared ? (field.store(visit.access, kRelaxed), first)
                          : field.exchange(visit.access);
  if (!(first & kPaired) && !order_.isOwn(first)) {
    visit.spare->store(visit.access | kPaired, kRelaxed);
    field.store(first | kPaired);
  }
  return first;
}

// The value is stored here too, so that whoever finds this write's stamp can compare with it.
inline Stamp RaceFinder::recordWrite(Visit& visit, const char* value, bool& changes) {
  std::atomic<Stamp>& field = visit.cell->write;
  Stamp last = field.load(kRelaxed);
  while (!visit.isShared &&
         (last & kBusy || !field.compare_exchange_weak(last, visit.access | kBusy))) {
    if (last & kBusy) std::this_thread::yield();
    last = field.load(kRelaxed);
  }
  char* memory = visit.region.real + visit.offset;
  if (value && visit.bytes == 4) {
    changes = memcmp(memory, value, 4) != 0;
    memcpy(memory, value, 4);
  } else if (value) {
    changes = std::exchange(*memory, *value) != *value;
  }
  field.store(visit.access, std::memory_order_release);
  return last;
}

RaceFinder::Outcome RaceFinder::read(Region& region, size_t offset, size_t bytes, Stamp access) {
  return forEachCell(region, offset, bytes, access, [&](Visit& visit) {
    recordRead(visit);
    Stamp write = visit.cell->write.load();
    compareWithPair(write, true, visit);
    return write;
  });
}

RaceFinder::Outcome RaceFinder::write(Region& region, size_t offset, size_t bytes, Stamp access,
                                      const char* value) {
  bool isPlain = stamp::strength(access) == Strength::Plain;
  return forEachCell(region, offset, bytes, access, [&](Visit& visit) {
    bool changes = true;
    const char* part = value ? value + (visit.offset - offset) : nullptr;
    Stamp write = isPlain ? recordWrite(visit, part, changes) : recordSignal(visit);
    // Threads that all store one value, such as a flag, get the same result in any order.
    if (!changes && stamp::strength(write) == Strength::Plain && isConcurrent(write, visit))
      return write;
    compareWithPair(write, true, visit);
    compareWithPair(visit.cell->read.load(), false, visit);
    return write;
  });
}

}  // namespace anywarp::cpu::check
