// What the problems are made with. A reference is plain sequential code in double precision.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <random>

#include "problem.h"

namespace bench {

using Makers = std::map<std::string, void (*)(Problem&, int size)>;
Makers irregularProblems();

using Floats = std::vector<float>;

// Seeded anew for each problem, so that every contender gets the same one.
inline std::linear_congruential_engine<uint64_t, 6364136223846793005u, 1442695040888963407u, 0>
    generator;

inline uint32_t randomBits() { return generator() >> 32; }

inline Floats randomFloats(size_t count, float low = -1, float high = 1) {
  Floats values(count);
  for (float& value : values) value = low + (high - low) * 0x1p-24f * int(randomBits() >> 8);
  return values;
}

inline unsigned blocksFor(int count, int each) { return (count + each - 1) / each; }

inline void coverLine(Problem& p, int n) { p.block = {256}, p.grid = {blocksFor(n, 256)}; }

inline void coverSquare(Problem& p, int n, Extent block) {
  p.block = block, p.grid = {blocksFor(n, block.x), blocksFor(n, block.y)};
}

// Returns the number of threads.
inline int coverByStrides(Problem& p, int n) {
  p.block = {256}, p.grid = {std::min(1024u, blocksFor(n, 1024))};
  return p.grid.x * p.block.x;
}

template <class T>
void append(Problem& p, Argument::Kind kind, const T* first, size_t count) {
  auto* bytes = reinterpret_cast<const char*>(first);
  p.arguments.push_back({kind, {bytes, bytes + count * sizeof(T)}, {}});
}

template <class... T>
void inputs(Problem& p, const std::vector<T>&... values) {
  (append(p, Argument::kInput, values.data(), values.size()), ...);
}

template <class... T>
void scalars(Problem& p, T... values) {
  (append(p, Argument::kScalar, &values, 1), ...);
}

// The reference takes about `steps` for one element, and is asked for as many as stay quick:
// the last, and one at random from each of a number of equal stretches.
inline void output(Problem& p, size_t count, size_t steps,
                   const std::function<Expected(size_t)>& reference,
                   Argument::Kind kind = Argument::kFloats) {
  size_t stretch = 1 + count / std::min<size_t>(100'000, 5'000'000 / steps);
  Argument argument = {kind, {}, {}};
  argument.bytes.resize(argument.elementBytes() * count);
  for (size_t start = 0; start < count + stretch; start += stretch) {
    size_t index = std::min(start + randomBits() % stretch, count - 1);
    argument.samples.push_back({index, reference(index)});
  }
  p.arguments.push_back(std::move(argument));
}

// A sum, with room for the rounding of single precision in any order.
class Sum {
 public:
  Sum& operator+=(double term) {
    total_ += term, magnitude_ += std::abs(term), terms_++;
    return *this;
  }
  operator Expected() const { return {total_, (8 + std::sqrt(terms_)) * FLT_EPSILON * magnitude_}; }

 private:
  double total_ = 0, magnitude_ = 0, terms_ = 0;
};

}  // namespace bench
