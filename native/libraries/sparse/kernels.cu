#include <algorithm>

#include "base/library.h"
#include "sparse/products.h"

namespace anywarp::sparse {
namespace {

__device__ int64_t threadNumber() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }

// Calls `visit(i, j)` for all pairs. Neighbouring threads get neighbouring values of i.
template <class Visit>
__device__ void forEachPair(int64_t across, int64_t down, Visit visit) {
  int64_t i = threadNumber();
  if (i < across)
    for (int64_t j = blockIdx.y; j < down; j += gridDim.y) visit(i, j);
}

template <class Job>
void launchPairs(void (*kernel)(Job), int64_t across, int64_t down, cudaStream_t stream,
                 const Job& job) {
  if (!across || !down) return;
  dim3 grid((across + 63) / 64, std::min<int64_t>(down, 65535));
  library::launch(kernel, grid, 64, 0, stream, job);
}

__device__ int64_t lineOf(const Sparse& a, int64_t entry) {
  if (!a.isCompressed) return a.lines[entry];
  int64_t low = 0, high = a.lineCount();
  while (high - low > 1) {
    int64_t middle = (low + high) / 2;
    bool isBefore = a.lines[middle] <= entry;
    low = isBefore ? middle : low, high = isBefore ? high : middle;
  }
  return low;
}

template <class T, bool IsAlongRows>
__device__ void sumOne(const Product& p, int64_t row, int64_t column) {
  T sum = T();
  for (int64_t entry = p.a.lines[row], end = p.a.lines[row + 1]; entry < end; entry++) {
    int64_t inner = p.a.places[entry];
    // Spelled so that the compiler sees neighbouring addresses.
    int64_t at = IsAlongRows ? inner * p.b.leading + column : p.b.at(inner, column);
    sum = sum + p.a.get<T>(entry) * conjugate(p.b.values.get<T>(at), p.b.isConjugated);
  }
  p.c.values.update(p.c.at(row, column), p.alpha.get<T>() * sum, p.beta.get<T>());
}

template <class T, bool IsAlongRows>
__global__ void sparseGather(Product p) {
  forEachPair(IsAlongRows ? p.c.columns : p.c.rows, IsAlongRows ? p.c.rows : p.c.columns,
              [&](int64_t i, int64_t j) {
                sumOne<T, IsAlongRows>(p, IsAlongRows ? j : i, IsAlongRows ? i : j);
              });
}

constexpr int64_t kRowsInTurn = 256;

// For blocks of one thread. A CPU reads short rows faster in turn than by gathering across them.
template <class T>
__global__ void sparseRowsInTurn(Product p) {
  auto run = [](const Product& known) {
    int64_t first = blockIdx.x * kRowsInTurn, end = min(first + kRowsInTurn, known.c.rows);
    for (int64_t column = 0; column < known.c.columns; column++)
      for (int64_t row = first; row < end; row++) sumOne<T, false>(known, row, column);
  };
  constexpr cudaDataType kType = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
  if (std::is_class_v<T> || p.a.values.type != kType || p.b.values.type != kType ||
      p.a.places.isWide || p.b.isRowMajor)
    return run(p);
  // The commonest case gets a loop without tests of types.
  p.a.values.type = p.b.values.type = kType, p.a.places.isWide = p.b.isRowMajor = false;
  run(p);
}

template <class T>
__global__ void sparseScale(Product p) {
  forEachPair(p.c.rows, p.c.columns, [&](int64_t row, int64_t column) {
    p.c.values.update(p.c.at(row, column), T(), p.beta.get<T>());
  });
}

template <class Real>
__device__ void addAtomically(Real* place, Real value) {
  atomicAdd(place, value);
}
template <class Real>
__device__ void addAtomically(Complex<Real>* place, Complex<Real> value) {
  atomicAdd(&place->re, value.re), atomicAdd(&place->im, value.im);
}

template <class T>
__global__ void sparseScatter(Product p) {
  forEachPair(p.a.count, p.c.columns, [&](int64_t entry, int64_t column) {
    int64_t line = lineOf(p.a, entry), place = p.a.places[entry];
    int64_t row = p.a.isByColumn ? place : line, inner = p.a.isByColumn ? line : place;
    addAtomically(static_cast<T*>(p.c.values.data) + p.c.at(row, column),
                  p.alpha.get<T>() * p.a.get<T>(entry) * p.b.get<T>(inner, column));
  });
}

template <class T>
__global__ void sparseSample(SampledProduct p) {
  int64_t entry = threadNumber();
  if (entry >= p.c.count) return;
  int64_t line = lineOf(p.c, entry), place = p.c.places[entry];
  int64_t row = p.c.isByColumn ? place : line, column = p.c.isByColumn ? line : place;
  T sum = T();
  for (int64_t k = 0; k < p.a.columns; k++) sum = sum + p.a.get<T>(row, k) * p.b.get<T>(k, column);
  p.c.values.update(entry, p.alpha.get<T>() * sum, p.beta.get<T>());
}

}  // namespace

void launchGathering(const Product& p, cudaStream_t stream) {
  withType(p.compute, [&](auto zero) {
    using T = decltype(zero);
    if (p.b.isRowMajor && p.c.columns >= 8)
      launchPairs(sparseGather<T, true>, p.c.columns, p.c.rows, stream, p);
    else if (library::placeOf(stream).isHostMemory && p.c.rows)
      library::launch(sparseRowsInTurn<T>, (p.c.rows + kRowsInTurn - 1) / kRowsInTurn, 1, 0, stream,
                      p);
    else
      launchPairs(sparseGather<T, false>, p.c.rows, p.c.columns, stream, p);
  });
}

void launchScattering(const Product& p, cudaStream_t stream) {
  withType(p.compute, [&](auto zero) {
    launchPairs(sparseScale<decltype(zero)>, p.c.rows, p.c.columns, stream, p);
    launchPairs(sparseScatter<decltype(zero)>, p.a.count, p.c.columns, stream, p);
  });
}

void launchSampling(const SampledProduct& p, cudaStream_t stream) {
  withType(p.compute,
           [&](auto zero) { launchPairs(sparseSample<decltype(zero)>, p.c.count, 1, stream, p); });
}

}  // namespace anywarp::sparse
