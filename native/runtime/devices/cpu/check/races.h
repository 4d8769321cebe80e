// Compares an access with what the shadow remembers, and records it there.
#pragma once

#include <cstring>

#include "devices/cpu/check/ordering.h"
#include "devices/cpu/check/regions.h"

namespace anywarp::cpu::check {

class RaceFinder {
 public:
  enum Verdict { Ordered, LockStep, Race };

  struct Outcome {
    Verdict verdict = Ordered;
    bool rivalWrote = false;
    Stamp rival = 0;
    size_t uninitialized = 0;  // In bytes.
  };

  // In a kernel that `spins`, volatile shared memory may be how warps signal to each other.
  RaceFinder(BlockOrder& order, bool spins) : order_(order), spins_(spins) {}
  bool spins() const { return spins_; }

  // Whether a read of one aligned word needs neither a report nor a record.
  bool isRoutine(const Region& region, size_t offset, Stamp access) const {
    const Shadow& shadow = region.shadow;
    const Cell& cell = shadow.words.cells[offset / 4];
    Stamp floor = floorOf(region), write = cell.write.load(std::memory_order_relaxed);
    return write < floor && write >= shadow.validFrom.load(std::memory_order_relaxed) &&
           isRepresented(cell.read.load(std::memory_order_relaxed), access, floor) &&
           !shadow.isFine();
  }

  // Most accesses are to whole words that no other thread has lately written. These handle one
  // such word, or return false to leave the access to `read` or `write`.
  bool tryRead(Region& region, size_t offset, Stamp access);
  bool tryPlainWrite(Region& region, size_t offset, Stamp access, const char* value);

  Outcome read(Region& region, size_t offset, size_t bytes, Stamp access);
  // `value` is what will be written, if that is known.
  Outcome write(Region& region, size_t offset, size_t bytes, Stamp access, const char* value);

 private:
  struct Visit;

  // Nothing below this can race.
  Stamp floorOf(const Region& region) const {
    return region.kind == Region::Shared ? order_.barrier : order_.settled;
  }
  bool isRepresented(Stamp read, Stamp access, Stamp floor) const {
    return (read & ~stamp::kFlags) == access ||
           (read >= floor && read & stamp::kCrowded && !order_.hasAcquired());
  }

  template <class Each>
  Outcome forEachCell(Region& region, size_t offset, size_t bytes, Stamp access, Each each);
  bool isConcurrent(Stamp earlier, const Visit& visit, bool wrote = true);
  Verdict judge(Stamp earlier, const Visit& visit) const;
  void compare(Stamp earlier, bool wrote, Visit& visit);
  void compareWithPair(Stamp earlier, bool wrote, Visit& visit);
  void recordRead(Visit& visit);
  Stamp recordSignal(Visit& visit);
  Stamp recordWrite(Visit& visit, const char* value, bool& changes);

  BlockOrder& order_;
  const bool spins_;
};

inline bool RaceFinder::tryRead(Region& region, size_t offset, Stamp access) {
  Cell& cell = region.shadow.words.cells[offset / 4];
  Stamp floor = floorOf(region), write = cell.write.load(std::memory_order_relaxed);
  Stamp read = cell.read.load(std::memory_order_relaxed), recorded = access;
  if (write < region.shadow.validFrom.load(std::memory_order_relaxed)) return false;
  if (write >= floor && !stamp::areInOneStep(write, access)) return false;
  if (isRepresented(read, access, floor)) return true;
  bool isShared = region.kind == Region::Shared;
  if (read >= floor && (read & stamp::kFlags || !stamp::areInOneStep(read, access))) {
    // Another thread of this block has read it, with nothing to order the two.
    if (stamp::epoch(read ^ access) || stamp::areInOneStep(read, access)) return false;
    bool isFar = isShared && stamp::thread(read ^ access) >= 32;
    if (read & stamp::kPaired && !isFar) return true;
    region.shadow.words.spares[offset / 4].store(access, std::memory_order_relaxed);
    recorded = read | stamp::kPaired | (isFar ? stamp::kCrowded : 0);
  }
  order_.noteAccess(stamp::thread(access));
  isShared ? cell.read.store(recorded, std::memory_order_relaxed) : cell.read.store(recorded);
  return cell.write.load() == write;
}

inline bool RaceFinder::tryPlainWrite(Region& region, size_t offset, Stamp access,
                                      const char* value) {
  Cell& cell = region.shadow.words.cells[offset / 4];
  Stamp floor = floorOf(region), last = cell.write.load(std::memory_order_relaxed);
  auto isHarmless = [&](Stamp earlier) {
    return earlier < floor || (!(earlier & stamp::kFlags) && stamp::areInOneStep(earlier, access));
  };
  if (!isHarmless(last)) return false;
  if (region.kind != Region::Shared &&
      !cell.write.compare_exchange_strong(last, access | stamp::kBusy))
    return false;
  memcpy(region.real + offset, value, 4);
  cell.write.store(access, std::memory_order_release);
  order_.noteAccess(stamp::thread(access));
  return isHarmless(cell.read.load());
}

}  // namespace anywarp::cpu::check
