// The problems of searching, sorting and hashing.
#include "making.h"

namespace bench {
namespace {

Expected exactly(double value) { return {value, 0}; }

template <class T>
std::vector<T> randomBelow(size_t count, uint32_t limit) {
  std::vector<T> values(count);
  for (T& value : values) value = uint64_t(randomBits()) * limit >> 32;
  return values;
}

void nearest(Problem& p, int n) {
  const int count = 512;
  Floats queries = randomFloats(2 * n), points = randomFloats(2 * count);
  coverLine(p, n);
  p.operations = 5.0 * count * n;
  inputs(p, queries, points);
  output(p, n, 8 * count, [&](int i) {
    std::vector<double> squares;
    for (int j = 0; j < count; j++) {
      double dx = points[2 * j] - queries[2 * i], dy = points[2 * j + 1] - queries[2 * i + 1];
      squares.push_back(dx * dx + dy * dy);
    }
    std::nth_element(squares.begin(), squares.begin() + 7, squares.end());
    return Expected{squares[7], 4 * FLT_EPSILON * squares[7]};
  });
  scalars(p, count, n);
}

void alignment(Problem& p, int pairs) {
  auto first = randomBelow<uint8_t>(64 * pairs, 4), second = randomBelow<uint8_t>(64 * pairs, 4);
  p.block = {64}, p.grid = {unsigned(pairs)};
  p.operations = 5.0 * 64 * 64 * pairs;
  inputs(p, first, second);
  auto distance = [&](int pair) {
    int table[65][65];
    for (int i = 0; i <= 64; i++)
      for (int j = 0; j <= 64; j++) {
        table[i][j] = i + j;
        if (!i || !j) continue;
        bool differs = first[64 * pair + i - 1] != second[64 * pair + j - 1];
        table[i][j] =
            std::min({table[i - 1][j - 1] + differs, table[i - 1][j] + 1, table[i][j - 1] + 1});
      }
    return exactly(table[64][64]);
  };
  output(p, pairs, 64 * 64, distance, Argument::kIntegers);
}

void bitonic(Problem& p, int blocks) {
  auto in = randomBelow<int>(512 * blocks, 1 << 30), sorted = in;
  for (int i = 0; i < blocks; i++) std::sort(&sorted[512 * i], &sorted[512 * i] + 512);
  p.block = {512}, p.grid = {unsigned(blocks)};
  p.operations = 45.0 * in.size();
  inputs(p, in);
  output(p, in.size(), 1, [&](int i) { return exactly(sorted[i]); }, Argument::kIntegers);
}

void digest(Problem& p, int n) {
  auto messages = randomBelow<uint32_t>(16 * n, UINT32_MAX);
  coverLine(p, n);
  p.operations = 64.0 * 6 * n;
  inputs(p, messages);
  auto hash = [&](int i) {
    uint32_t a = 1, b = 2, c = 3, d = 4;
    for (int step = 0; step < 64; step++) {
      uint32_t sum = a + ((b & c) | (~b & d)) + messages[16 * i + step % 16] + step / 16;
      uint32_t mixed = b + (sum << (3 + step % 16) | sum >> (29 - step % 16));
      a = d, d = c, c = b, b = mixed;
    }
    return exactly((a ^ b ^ c ^ d) >> 1);
  };
  output(p, n, 64, hash, Argument::kIntegers);
  scalars(p, n);
}

void probing(Problem& p, int n) {
  const int bits = std::ilogb(n);
  std::vector<uint32_t> table(1 << bits), keys = randomBelow<uint32_t>(n, UINT32_MAX);
  auto slotOf = [&](int i) {
    uint32_t slot = keys[i] * 2654435761u >> (32 - bits);
    while (table[slot] && table[slot] != keys[i]) slot = (slot + 1) % table.size();
    return slot;
  };
  for (size_t i = 0; i < table.size(); i += 2) table[slotOf(i)] = keys[i];
  coverLine(p, n);
  inputs(p, table, keys);
  output(p, n, 4, [&](int i) { return exactly(slotOf(i)); }, Argument::kIntegers);
  scalars(p, bits, n);
}

// A vertex has up to 15 edges, to anywhere. A quarter are on the frontier, and half are new.
void frontier(Problem& p, int n) {
  const int level = 1;
  std::vector<int> starts = {0}, arrivals(n), levels = randomBelow<int>(n, 4);
  for (int degree : randomBelow<int>(n, 16)) starts.push_back(starts.back() + degree);
  auto targets = randomBelow<int>(starts.back(), n);
  for (int vertex = 0; vertex < n; vertex++)
    for (int edge = starts[vertex]; edge < starts[vertex + 1] && levels[vertex] == level; edge++)
      arrivals[targets[edge]] += levels[targets[edge]] > level;
  coverLine(p, n);
  inputs(p, starts, targets, levels);
  output(p, n, 1, [&](int i) { return exactly(arrivals[i]); }, Argument::kCounters);
  scalars(p, level, n);
}

void lookups(Problem& p, int n) {
  const int points = 11000;
  Floats energies = randomFloats(points, 0, 0.5f), sections = randomFloats(4 * points, 0, 1);
  for (int i = 0; i < points; i++) energies[i] = (i + energies[i] - 0.5f) / (points - 2);
  coverLine(p, n);
  inputs(p, energies, sections);
  output(p, n, 64, [&](uint32_t state) {
    state *= 2654435761u;
    double total = 0;
    for (int sample = 0; sample < 4; sample++) {
      double energy = ((state = state * 1664525u + 1013904223u) >> 8) / 16777216.0;
      int low = std::upper_bound(energies.begin(), energies.end(), energy) - energies.begin() - 1;
      double share = (energy - energies[low]) / (double(energies[low + 1]) - energies[low]);
      for (int k = 4 * low; k < 4 * low + 4; k++)
        total += (1 - share) * sections[k] + share * sections[k + 4];
    }
    return Expected{total, 256 * FLT_EPSILON};
  });
  scalars(p, points, n);
}

}  // namespace

Makers irregularProblems() {
  return {{"alignment", alignment}, {"bitonic", bitonic}, {"digest", digest},
          {"frontier", frontier},   {"lookups", lookups}, {"nearest", nearest},
          {"probing", probing}};
}

}  // namespace bench
