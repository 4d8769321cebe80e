#include "devices/cpu/check/shadow.h"

#include <cstdlib>
#include <new>

#include "platform/system.h"

namespace anywarp::cpu::check {
namespace {

constexpr size_t kSmallestMapping = 256 << 10;

Layer makeLayer(Zeroed& store, size_t count, bool dense) {
  char* start = store.reset(count * (sizeof(Cell) + sizeof(Stamp)) + 1, dense);
  Cell* cells = reinterpret_cast<Cell*>(start);
  return {cells, reinterpret_cast<std::atomic<Stamp>*>(cells + count)};
}

void fillIfEmpty(std::atomic<Stamp>& field, Stamp value) {
  if (Stamp empty = 0; value && !field.load(std::memory_order_relaxed))
    field.compare_exchange_strong(empty, value);
}

}  // namespace

char* Zeroed::reset(size_t bytes, bool dense) {
  bytes_ < kSmallestMapping ? free(start_) : platform::unmapPages(start_, bytes_);
  start_ = nullptr, bytes_ = 0;
  if (bytes == 0) return nullptr;
  start_ = bytes < kSmallestMapping ? calloc(bytes, 1) : platform::mapPages(bytes, dense);
  if (!start_ && bytes >= kSmallestMapping) start_ = platform::mapPages(bytes, false);
  if (!start_) throw std::bad_alloc();
  bytes_ = bytes;
  return static_cast<char*>(start_);
}

void Shadow::cover(size_t count) { words = makeLayer(wordStore_, (size_ = count) / 4 + 1, true); }

void Shadow::clear() {
  wordStore_.reset(0);
  byteStore_.reset(0);
}

void Shadow::refine() {
  std::call_once(refining_, [this] { bytes = makeLayer(byteStore_, size_, false); });
  fine_.store(true, std::memory_order_release);
}

void Shadow::inherit(size_t byte) {
  const Cell& word = words.cells[byte / 4];
  fillIfEmpty(bytes.cells[byte].write, word.write.load(std::memory_order_relaxed) & ~stamp::kFlags);
  fillIfEmpty(bytes.cells[byte].read, word.read.load(std::memory_order_relaxed) & ~stamp::kFlags);
}

void Shadow::markWrittenByHost(size_t offset, size_t count) {
  if (count == size_) validFrom = 0;
  if (validFrom == 0) return;
  for (size_t word = offset / 4; word * 4 < offset + count; word++)
    fillIfEmpty(words.cells[word].write, stamp::kByHost);
}

}  // namespace anywarp::cpu::check
