#include "devices/cpu/transfers.h"

#include <algorithm>
#include <cstring>

namespace anywarp::cpu {
namespace {

constexpr size_t kPieceBytes = 256 << 10;

// Calls `move(x, y, z, bytes)` on pieces of rows that together cover an extent.
template <class Move>
class Pieces final : public Job {
 public:
  Pieces(const Task& owner, const Extent& extent, Move move)
      : Job(owner, perRow(extent) * extent.height * extent.depth), extent_(extent), move_(move) {}

  void work() override {
    for (uint64_t piece, end; claim(UINT64_MAX, piece, end);)
      for (; piece < end; piece++) {
        size_t row = piece / perRow(extent_), x = piece % perRow(extent_) * kPieceBytes;
        move_(x, row % extent_.height, row / extent_.height, std::min(kPieceBytes, extent_.bytes - x));
      }
  }

  void run() { extent_.total() < 4 * kPieceBytes ? work() : Pool::instance().share(*this, true); }

 private:
  static size_t perRow(const Extent& extent) { return (extent.bytes - 1) / kPieceBytes + 1; }

  const Extent& extent_;
  Move move_;
};

// A word may be a flag that another stream or the host polls. It then arrives whole, and after
// all that its stream wrote before.
template <class Word>
bool copiedAsFlag(const Copy& copy) {
  Word word;
  if (copy.extent.bytes != sizeof word || copy.extent.total() != sizeof word ||
      uintptr_t(copy.to.start) % sizeof word)
    return false;
  memcpy(&word, copy.from.start, sizeof word);
  __atomic_store_n(reinterpret_cast<Word*>(copy.to.start), word, __ATOMIC_RELEASE);
  return true;
}

}  // namespace

void run(const Copy& copy, const Task& owner) {
  if (copiedAsFlag<uint32_t>(copy) || copiedAsFlag<uint64_t>(copy)) return;
  const Extent& extent = copy.extent;
  // Pieces of an overlapping copy would overwrite each other's sources.
  size_t distance = std::abs(copy.to.start - copy.from.start);
  if (extent.total() == extent.bytes && (distance < extent.bytes || extent.bytes < kPieceBytes)) {
    memmove(copy.to.start, copy.from.start, extent.bytes);
    return;
  }
  Pieces(owner, extent, [&](size_t x, size_t y, size_t z, size_t bytes) {
    memmove(copy.to.at(y, z) + x, copy.from.at(y, z) + x, bytes);
  }).run();
}

void run(const Fill& fill, const Task& owner) {
  Pieces(owner, fill.extent, [&](size_t x, size_t y, size_t z, size_t bytes) {
    void* to = fill.to.at(y, z) + x;
    if (fill.valueBytes == 1) memset(to, fill.value, bytes);
    if (fill.valueBytes == 2) std::fill_n(static_cast<uint16_t*>(to), bytes / 2, fill.value);
    if (fill.valueBytes == 4) std::fill_n(static_cast<uint32_t*>(to), bytes / 4, fill.value);
  }).run();
}

}  // namespace anywarp::cpu
