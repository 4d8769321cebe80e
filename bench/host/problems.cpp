// The problems of dense arrays and plain numerics, and the way to all problems.
#include <stdexcept>

#include "making.h"

namespace bench {
namespace {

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
  p.operations = 1.0 * n * n * n;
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
  p.operations = 13.0 * n * n;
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
  p.operations = 70.0 * n;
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
  const std::vector<Sample>& samples = p.arguments.back().samples;
  for (const Sample& each : samples)
    p.operations += 6 * each.expected.value * n * n / samples.size();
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

void particles(Problem& p, int n) {
  const float dt = 0.01f;
  Floats before = randomFloats(7 * n);
  for (int i = 0; i < n; i++) before[7 * i + 6] += 2;
  coverLine(p, n);
  inputs(p, before);
  output(p, 7 * n, 7, [&](size_t i) {
    std::vector<double> own(&before[i - i % 7], &before[i - i % 7] + 7);
    if (own[2] < 0) own[5] = std::abs(own[5]);
    own[3] -= dt * own[0] / own[6];
    for (int axis = 0; axis < 3; axis++) own[axis] += dt * own[3 + axis];
    return Expected{own[i % 7], 4 * FLT_EPSILON};
  });
  scalars(p, dt, n);
}

void laplace(Problem& p, int n) {
  Floats narrow = randomFloats(n * n * n);
  std::vector<double> in(narrow.begin(), narrow.end());
  coverSquare(p, n, {32, 4});
  inputs(p, in);
  auto difference = [&](int i) {
    double sum = -6 * in[i];
    for (int unit : {1, n, n * n})
      for (int step : {1, n - 1}) sum += in[i + ((i / unit + step) % n - i / unit % n) * unit];
    return Expected{sum, 64 * DBL_EPSILON};
  };
  output(p, in.size(), 7, difference, Argument::kDoubles);
  scalars(p, n);
}

void cosines(Problem& p, int n) {
  Floats image = randomFloats(n * n), basis(64);
  for (int i = 0; i < 64; i++) basis[i] = std::cos((i / 8 + 0.5) * (i % 8) * M_PI / 8);
  coverSquare(p, n, {8, 8});
  p.operations = 16.0 * n * n;
  inputs(p, image, basis);
  output(p, n * n, 64, [&](int i) {
    int x = i % 8, y = i / n % 8;
    Sum sum;
    for (int k = 0; k < 64; k++)
      sum += double(basis[k / 8 * 8 + y]) * basis[k % 8 * 8 + x] *
             image[i + (k / 8 - y) * n + k % 8 - x];
    return sum;
  });
  scalars(p, n);
}

void loneThreads(Problem& p, int rows) {
  Floats in = randomFloats(64 * rows);
  p.grid = {unsigned(rows)};
  inputs(p, in);
  output(p, in.size(), 64, [&](int i) {
    double level = 0;
    for (int k = i - i % 64; k <= i; k++) level = level / 2 + in[k];
    return Expected{level, 8 * FLT_EPSILON};
  });
}

void polynomial(Problem& p, int n) {
  Floats coefficients = randomFloats(64), in = randomFloats(n, -0.9f, 0.9f);
  p.block = {1000}, p.grid = {blocksFor(n, 1000)};
  p.operations = 64.0 * n;
  inputs(p, coefficients, in);
  output(p, n, 64, [&](int i) {
    double sum = 0;
    for (float each : coefficients) sum = sum * in[i] + each;
    return Expected{sum, 64 * FLT_EPSILON};
  });
  scalars(p, n);
}

void tinySteps(Problem& p, int n) {
  Floats in = randomFloats(n);
  coverLine(p, n);
  inputs(p, in);
  output(p, n, 1, [&](int i) { return Expected{2.0 * in[i] + 1, 2 * FLT_EPSILON}; });
  scalars(p, n);
}

}  // namespace

Problem makeProblem(const std::string& kernel, int size) {
  Makers makers = {
      {"cosines", cosines},
      {"laplace", laplace},
      {"lone_threads", loneThreads},
      {"particles", particles},
      {"polynomial", polynomial},
      {"tiny_steps", tinySteps},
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
  makers.merge(irregularProblems());
  if (!makers.count(kernel)) throw std::runtime_error("no problem for the kernel " + kernel);
  generator.seed();
  Problem problem;
  problem.kernel = kernel;
  makers.at(kernel)(problem, size);
  return problem;
}

}  // namespace bench
