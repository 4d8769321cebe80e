// Each kernel's inputs, and its reference: plain sequential code in double precision.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <stdexcept>

#include "problem.h"

namespace bench {
namespace {

using Floats = std::vector<float>;

// Seeded anew for each problem, so that every contender gets the same one.
std::linear_congruential_engine<uint64_t, 6364136223846793005u, 1442695040888963407u, 0> generator;

uint32_t randomBits() { return generator() >> 32; }

Floats randomFloats(size_t count, float low = -1, float high = 1) {
  Floats values(count);
  for (float& value : values) value = low + (high - low) * 0x1p-24f * int(randomBits() >> 8);
  return values;
}

unsigned blocksFor(int count, int each) { return (count + each - 1) / each; }

void coverLine(Problem& p, int n) { p.block = {256}, p.grid = {blocksFor(n, 256)}; }

void coverSquare(Problem& p, int n, Extent block) {
  p.block = block, p.grid = {blocksFor(n, block.x), blocksFor(n, block.y)};
}

// Returns the number of threads.
int coverByStrides(Problem& p, int n) {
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
void output(Problem& p, size_t count, size_t steps,
            const std::function<Expected(size_t)>& reference,
            Argument::Kind kind = Argument::kFloats) {
  size_t stretch = 1 + count / std::min<size_t>(100'000, 5'000'000 / steps);
  Argument argument = {kind, std::vector<char>(4 * count), {}};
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

void empty(Problem&, int) {}

void triad(Problem& p, int n) {
  Floats b = randomFloats(n), c = randomFloats(n);
  coverLine(p, n);
  inputs(p, b, c);
  output(p, n, 1, [&](size_t i) { return Expected{b[i] + 3.0 * c[i], 4 * FLT_EPSILON}; });
  scalars(p, 3.0f, n);
}

void reduction(Problem& p, int n) {
  Floats in = randomFloats(n);
  coverLine(p, n);
  inputs(p, in);
  output(p, p.grid.x, 256, [&](int block) {
    Sum sum;
    for (int i = block * 256; i < std::min(n, block * 256 + 256); i++) sum += in[i];
    return sum;
  });
  scalars(p, n);
}

void dotProduct(Problem& p, int n) {
  Floats a = randomFloats(n), b = randomFloats(n);
  int threads = coverByStrides(p, n);
  inputs(p, a, b);
  output(p, p.grid.x, n / p.grid.x, [&](int block) {
    Sum sum;
    for (int start = block * 256; start < n; start += threads)
      for (int i = start; i < std::min(n, start + 256); i++) sum += double(a[i]) * b[i];
    return sum;
  });
  scalars(p, n);
}

void matmul(Problem& p, int n) {
  Floats a = randomFloats(n * n), b = randomFloats(n * n);
  coverSquare(p, n, {16, 16});
  inputs(p, a, b);
  output(p, n * n, n, [&](int i) {
    Sum sum;
    for (int k = 0; k < n; k++) sum += double(a[i / n * n + k]) * b[k * n + i % n];
    return sum;
  });
  scalars(p, n);
}

void stencil(Problem& p, int n) {
  const float rate = 0.2f;
  Floats in = randomFloats(n * n);
  coverSquare(p, n, {32, 8});
  inputs(p, in);
  output(p, n * n, 5, [&](int i) {
    if (i < n || i >= n * (n - 1) || i % n == 0 || i % n == n - 1) return Expected{in[i], 0};
    double around = double(in[i - 1]) + in[i + 1] + in[i - n] + in[i + n];
    return Expected{(1 - 4.0 * rate) * in[i] + rate * around, 8 * FLT_EPSILON};
  });
  scalars(p, rate, n);
}

void nbody(Problem& p, int n) {
  const float softening = 0.01f;
  Floats bodies = randomFloats(4 * n, 0, 1);
  coverLine(p, n);
  inputs(p, bodies);
  output(p, 4 * n, n, [&](int i) {
    int axis = i % 4;
    Sum sum;
    for (int j = 0; j < n && axis < 3; j++) {
      double d[3];
      for (int k = 0; k < 3; k++) d[k] = double(bodies[4 * j + k]) - bodies[i - axis + k];
      double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
      sum += bodies[4 * j + 3] * d[axis] / (squared * std::sqrt(squared));
    }
    return sum;
  });
  scalars(p, softening, n);
}

void blackScholes(Problem& p, int n) {
  const float rate = 0.02f, volatility = 0.3f;
  Floats spot = randomFloats(n, 5, 30), strike = randomFloats(n, 1, 100);
  Floats years = randomFloats(n, 0.25f, 10);
  coverLine(p, n);
  inputs(p, spot, strike, years);
  for (double sign : {1, -1})  // The call, then the put.
    output(p, n, 50, [&](size_t i) {
      auto normal = [&](double d) { return std::erfc(-sign * d / std::sqrt(2.0)) / 2; };
      double discounted = strike[i] * std::exp(-double(rate) * years[i]);
      double spread = volatility * std::sqrt(double(years[i]));
      double d1 = std::log(spot[i] / discounted) / spread + spread / 2;
      return Expected{sign * (spot[i] * normal(d1) - discounted * normal(d1 - spread)),
                      16 * FLT_EPSILON * (spot[i] + strike[i])};
    });
  scalars(p, rate, volatility, n);
}

// The orbit is chaotic, so this carries a bound on how far a single-precision one can have
// strayed, and allows every count that the bound does.
Expected escapeTime(double cr, double ci, int limit) {
  double zr = 0, zi = 0, error = 0;
  int earliest = limit, latest = 0;
  for (; latest < limit; latest++) {
    double radius = std::sqrt(zr * zr + zi * zi),
           rounding = FLT_EPSILON * (4 + 2 * radius * radius);
    if (radius + error + rounding > 2) earliest = std::min(earliest, latest);
    if (radius - error - rounding > 2) break;
    error = (2 * radius + error) * error + rounding;
    double next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci, zr = next;
  }
  return {(earliest + latest) / 2.0, (latest - earliest) / 2.0};
}

void mandelbrot(Problem& p, int n) {
  const int limit = 256;
  coverSquare(p, n, {16, 16});
  auto count = [&](int i) {
    return escapeTime(3.0 * (i % n) / n - 2, 3.0 * (i / n) / n - 1.5, limit);
  };
  output(p, n * n, limit, count, Argument::kIntegers);
  scalars(p, limit, n);
}

void histogram(Problem& p, int n) {
  std::vector<unsigned char> data(n);
  std::vector<int> counts(256);
  for (unsigned char& byte : data) counts[byte = randomBits() >> 24]++;
  coverByStrides(p, n);
  inputs(p, data);
  output(p, 256, 1, [&](int i) { return Expected{double(counts[i]), 0}; }, Argument::kCounters);
  scalars(p, n);
}

// Rows have 4 to 28 entries, scattered in a band around the diagonal.
void spmv(Problem& p, int rows) {
  std::vector<int> starts = {0}, columns;
  for (int row = 0; row < rows; row++) {
    for (int left = 4 + randomBits() % 25, column = row - 1024; left > 0; left--)
      columns.push_back(std::clamp(column += 1 + randomBits() % 256, 0, rows - 1));
    starts.push_back(columns.size());
  }
  Floats values = randomFloats(columns.size()), x = randomFloats(rows);
  coverLine(p, rows);
  inputs(p, starts, columns, values, x);
  output(p, rows, 16, [&](int row) {
    Sum sum;
    for (int j = starts[row]; j < starts[row + 1]; j++) sum += double(values[j]) * x[columns[j]];
    return sum;
  });
  scalars(p, rows);
}

void transpose(Problem& p, int n) {
  Floats in = randomFloats(n * n);
  p.block = {32, 8}, p.grid = {blocksFor(n, 32), blocksFor(n, 32)};
  inputs(p, in);
  output(p, n * n, 1, [&](int i) { return Expected{in[i % n * n + i / n], 0}; });
  scalars(p, n);
}

void softmax(Problem& p, int rows) {
  const int columns = 512;
  Floats in = randomFloats(rows * columns, -4, 4);
  coverLine(p, rows * 32);
  inputs(p, in);
  output(p, rows * columns, columns, [&](int i) {
    double sum = 0;
    for (int j = 0; j < columns; j++) sum += std::exp(double(in[i - i % columns + j]) - in[i]);
    return Expected{1 / sum, 32 * FLT_EPSILON / sum};
  });
  scalars(p, rows, columns);
}

}  // namespace

Problem makeProblem(const std::string& kernel, int size) {
  static const std::map<std::string, void (*)(Problem&, int)> makers = {
      {"black_scholes", blackScholes},
      {"dot_product", dotProduct},
      {"empty", empty},
      {"histogram", histogram},
      {"mandelbrot", mandelbrot},
      {"matmul_naive", matmul},
      {"matmul_tiled", matmul},
      {"nbody", nbody},
      {"reduction", reduction},
      {"softmax", softmax},
      {"spmv", spmv},
      {"stencil", stencil},
      {"transpose", transpose},
      {"triad", triad},
  };
  if (!makers.count(kernel)) throw std::runtime_error("no problem for the kernel " + kernel);
  generator.seed();
  Problem problem;
  problem.kernel = kernel;
  makers.at(kernel)(problem, size);
  return problem;
}

}  // namespace bench
