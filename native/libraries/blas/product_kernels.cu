// GEMM and GEMV.
#include "blas/numbers.cuh"

namespace anywarp::blas {

// A block of 16 by 16 threads makes a square tile of the result, 4 by 4 elements a thread.
constexpr int kSide = 16, kEach = 4, kTile = kSide * kEach, kDepth = 16;

// Reads kTile rows by kDepth columns, with neighbouring threads on neighbouring addresses.
template <class T>
DEVICE void loadTile(T (&tile)[kDepth][kTile + 1], const Matrix& matrix, int64_t member,
                     int64_t firstRow, int64_t rows, int64_t firstColumn, int64_t columns) {
  const void* start = matrix.member(member);
  auto element = [&](int64_t row, int64_t column, int64_t index) {
    if (row >= rows || column >= columns) return T{};
    return conjugated(load<T>(start, matrix.type, index), matrix.isConjugated);
  };
#pragma unroll 1
  for (int part = 0; part < kTile; part += kSide) {
    if (matrix.isTransposed) {
      int64_t row = firstRow + part + threadIdx.y, column = firstColumn + threadIdx.x;
      tile[threadIdx.x][part + threadIdx.y] = element(row, column, column + row * matrix.leading);
    } else {
      int64_t row = firstRow + part + threadIdx.x, column = firstColumn + threadIdx.y;
      tile[threadIdx.y][part + threadIdx.x] = element(row, column, row + column * matrix.leading);
    }
  }
}

template <class T>
DEVICE void accumulate(const void* c, cudaDataType type, int64_t index, T term, T beta) {
  store(c, type, index, isZero(beta) ? term : term + beta * load<T>(c, type, index));
}

// `b` is given transposed, and `c` is not.
template <class T>
__global__ void __launch_bounds__(kSide* kSide)
    gemm(int64_t m, int64_t n, int64_t k, Factor<T> alphaGiven, Matrix a, Matrix b,
         Factor<T> betaGiven, Matrix c) {
  __shared__ T aTile[kDepth][kTile + 1], bTile[kDepth][kTile + 1];
  Tile tile(m, n, kTile, kTile);
  T alpha = alphaGiven.get(), beta = betaGiven.get(), sums[kEach][kEach] = {};
  if (isZero(alpha)) k = 0;
  for (int64_t first = 0; first < k; first += kDepth) {
    loadTile(aTile, a, tile.member, tile.row, m, first, k);
    loadTile(bTile, b, tile.member, tile.column, n, first, k);
    __syncthreads();
    for (int l = 0; l < kDepth; l++)
#pragma unroll
      for (int j = 0; j < kEach; j++)
#pragma unroll
        for (int i = 0; i < kEach; i++)
          sums[j][i] =
              sums[j][i] + aTile[l][threadIdx.x + i * kSide] * bTile[l][threadIdx.y + j * kSide];
    __syncthreads();
  }
  // Going through shared memory keeps one copy of the conversions, and the sums in registers.
#pragma unroll 1
  for (int j = 0; j < kEach; j++) {
#pragma unroll
    for (int i = 0; i < kEach; i++) {
      aTile[threadIdx.y][threadIdx.x + i * kSide] = sums[0][i];
#pragma unroll
      for (int later = 1; later < kEach; later++) sums[later - 1][i] = sums[later][i];
    }
#pragma unroll 1
    for (int part = 0; part < kTile; part += kSide) {
      int64_t row = tile.row + part + threadIdx.x, column = tile.column + j * kSide + threadIdx.y;
      if (row < m && column < n)
        accumulate(c.member(tile.member), c.type, row + column * c.leading,
                   alpha * aTile[threadIdx.y][part + threadIdx.x], beta);
    }
  }
}

constexpr int kLanes = 32, kRows = 8;

// Threads that are neighbours read along a column of storage: different results if `a` is not
// transposed, and parts of one if it is.
template <class T>
__global__ void gemv(int64_t m, int64_t k, Factor<T> alphaGiven, Matrix a, Matrix x,
                     Factor<T> betaGiven, Matrix y) {
  __shared__ T parts[kRows][kLanes];
  Tile tile(m, 1, a.isTransposed ? kRows : kLanes, 1);
  T alpha = alphaGiven.get(), sum = {};
  int64_t xFirst = x.leading < 0 ? (1 - k) * x.leading : 0;
  auto add = [&](int64_t row, int64_t column, int64_t index) {
    if (row >= m || column >= k) return;
    T element = conjugated(load<T>(a.member(tile.member), a.type, index), a.isConjugated);
    if (x.start)
      element = element * load<T>(x.member(tile.member), x.type, xFirst + column * x.leading);
    sum = sum + element;
  };
  if (isZero(alpha)) k = 0;
  if (int64_t row = tile.row + threadIdx.y; a.isTransposed) {
    for (int64_t first = 0; first < k; first += kLanes)
      add(row, first + threadIdx.x, first + threadIdx.x + row * a.leading);
  } else {
    row = tile.row + threadIdx.x;
    for (int64_t first = 0; first < k; first += kRows)
      add(row, first + threadIdx.y, row + (first + threadIdx.y) * a.leading);
  }
  parts[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  int64_t row = tile.row + threadIdx.x;
  if (threadIdx.y || row >= m || (a.isTransposed && threadIdx.x >= kRows)) return;
  sum = {};
  if (a.isTransposed) {
    for (int i = 0; i < kLanes; i++) sum = sum + parts[threadIdx.x][i];
  } else {
    for (int i = 0; i < kRows; i++) sum = sum + parts[i][threadIdx.x];
  }
  int64_t index = (y.leading < 0 ? row + 1 - m : row) * y.leading;
  accumulate(y.member(tile.member), y.type, index, alpha * sum, betaGiven.get());
}

void launchGemm(cudaStream_t stream, const Product& p) {
  withArithmetic<true>(p.arithmetic, [&](auto zero) {
    launch(gemm<decltype(zero)>, Tile::grid(p.m, p.n, p.count, kTile, kTile), {kSide, kSide}, 0,
           stream, p.m, p.n, p.k, p.alpha, p.a, p.b.transposed(), p.beta, p.c);
  });
}

void launchGemv(cudaStream_t stream, const Product& p) {
  withArithmetic(p.arithmetic, [&](auto zero) {
    launch(gemv<decltype(zero)>, Tile::grid(p.m, 1, p.count, p.a.isTransposed ? kRows : kLanes, 1),
           {kLanes, kRows}, 0, stream, p.m, p.k, p.alpha, p.a, p.b, p.beta, p.c);
  });
}

}  // namespace anywarp::blas
