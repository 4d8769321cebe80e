// What is remembered about each word of memory: who last wrote it, and who has read it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace anywarp::cpu::check {

enum class Strength : unsigned char { Plain, Volatile, Atomic };

// A stretch of one block's execution between two synchronisations. No two blocks share one.
using Epoch = uint64_t;

// One access. Its epoch is on top, so that comparing stamps compares epochs.
using Stamp = uint64_t;

namespace stamp {

constexpr unsigned kEpochShift = 27, kMostPlaces = 1 << 13;
constexpr Epoch kLastEpoch = (Epoch(1) << (64 - kEpochShift)) - 1;
constexpr Stamp kPaired = 1;   // The cell's spare holds another access of this kind.
constexpr Stamp kCrowded = 2;  // Of a read: no writer can be ordered after both of the pair.
constexpr Stamp kBusy = 2;     // Of a write: its value is not in memory yet.
constexpr Stamp kFlags = 3;

constexpr Stamp from(Epoch epoch) { return epoch << kEpochShift; }
constexpr Stamp by(unsigned thread) { return thread << 4; }
constexpr Stamp at(unsigned place, Strength strength) {
  return (place < kMostPlaces ? place : 0) << 14 | unsigned(strength) << 2;
}
constexpr Epoch epoch(Stamp stamp) { return stamp >> kEpochShift; }
constexpr unsigned place(Stamp stamp) { return stamp >> 14 & (kMostPlaces - 1); }
constexpr unsigned thread(Stamp stamp) { return stamp >> 4 & 1023; }
constexpr Strength strength(Stamp stamp) { return Strength(stamp >> 2 & 3); }
// By the same thread, in the same epoch.
constexpr bool areInOneStep(Stamp first, Stamp second) {
  return !((first ^ second) & (from(kLastEpoch) | by(1023)));
}

constexpr Stamp kByHost = from(1);

}  // namespace stamp

// Zeroed memory, which costs nothing until it is touched. Throws std::bad_alloc.
class Zeroed {
 public:
  Zeroed() = default;
  Zeroed(const Zeroed&) = delete;
  ~Zeroed() { reset(0); }

  char* reset(size_t bytes, bool dense = false);

 private:
  void* start_ = nullptr;
  size_t bytes_ = 0;
};

struct Cell {
  std::atomic<Stamp> write, read;
};

// Spares are seldom needed, so they lie apart from the cells.
struct Layer {
  Cell* cells = nullptr;
  std::atomic<Stamp>* spares = nullptr;
};

// There is a cell for each word, until the first access to part of one. From then on there is a
// cell for each byte, which starts as its word's.
class Shadow {
 public:
  void cover(size_t bytes);
  void clear();

  bool isFine() const { return fine_.load(std::memory_order_acquire); }
  void refine();
  void inherit(size_t byte);
  void markWrittenByHost(size_t offset, size_t count);

  Layer words, bytes;
  // A write below this has not initialised anything.
  std::atomic<Stamp> validFrom{stamp::kByHost};

 private:
  size_t size_ = 0;
  std::atomic<bool> fine_{false};
  std::once_flag refining_;
  Zeroed wordStore_, byteStore_;
};

}  // namespace anywarp::cpu::check
