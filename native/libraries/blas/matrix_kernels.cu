// Work on matrices element by element.
#include "blas/numbers.cuh"

namespace anywarp::blas {

constexpr int kHeight = 128, kWidth = 32;

template <class T, bool kIsUpright>
struct Members {
  DEVICE int64_t indexIn(const Matrix& matrix) const {
    bool isTransposed = !kIsUpright && matrix.isTransposed;
    return isTransposed ? column + row * matrix.leading : row + column * matrix.leading;
  }
  DEVICE T get(const Matrix& matrix) const {
    return conjugated(load<T>(matrix.member(member), matrix.type, indexIn(matrix)),
                      matrix.isConjugated);
  }
  DEVICE void set(const Matrix& matrix, T value) const {
    store(matrix.member(member), matrix.type, indexIn(matrix), value);
  }

  int64_t member, row, column;
};

// Calls `body` with each of this thread's places. If no matrix is transposed, the threads'
// addresses are seen to be consecutive.
template <class T, class Body>
DEVICE void forEachPlace(int64_t m, int64_t n, bool isUpright, Body body) {
  Tile tile(m, n, kHeight, kWidth);
  int64_t row = tile.row + threadIdx.x, end = tile.column + kWidth < n ? tile.column + kWidth : n;
  if (row >= m) return;
  if (isUpright) {
    for (int64_t j = tile.column; j < end; j++) body(Members<T, true>{tile.member, row, j});
  } else {
    for (int64_t j = tile.column; j < end; j++) body(Members<T, false>{tile.member, row, j});
  }
}

template <class T, class Place>
DEVICE T weightedSum(Place place, T alpha, const Matrix& a, T beta, const Matrix& b) {
  T first = isZero(alpha) ? T{} : alpha * place.get(a);
  return isZero(beta) ? first : first + beta * place.get(b);
}

template <class T>
__global__ void combine(int64_t m, int64_t n, Factor<T> alphaGiven, Matrix a, Factor<T> betaGiven,
                        Matrix b, Matrix c, int multiplies) {
  T alpha = alphaGiven.get(), beta = betaGiven.get();
  forEachPlace<T>(m, n, !(a.isTransposed || b.isTransposed || c.isTransposed), [&](auto place) {
    if (!multiplies) return place.set(c, weightedSum(place, alpha, a, beta, b));
    int64_t line = b.isTransposed ? place.row : place.column;
    place.set(c, place.get(a) * static_cast<const T*>(b.start)[line * b.leading]);
  });
}

// cuBLASLt documents the approximation by tanh.
template <class T>
DEVICE T gelu(T x, bool wantsGradient) {
  const T scale = T(0.7978845608028654), cubic = T(0.044715);
  T curve = tanh(scale * (x + cubic * x * x * x));
  if (!wantsGradient) return x * (1 + curve) / 2;
  return (1 + curve + x * (1 - curve * curve) * scale * (1 + 3 * cubic * x * x)) / 2;
}

template <class T>
__global__ void finishProduct(int64_t m, int64_t n, Factor<T> alphaGiven, Matrix product,
                              Factor<T> betaGiven, Matrix c, Matrix d, Epilogue e) {
  auto scale = [](const float* given) { return given ? T(*given) : T(1); };
  T alpha = alphaGiven.get() * scale(e.aScale) * scale(e.bScale), dScale = scale(e.dScale);
  T beta = betaGiven.get() * scale(e.cScale);
  float largest = 0;
  forEachPlace<T>(m, n, !(c.isTransposed || d.isTransposed), [&](auto place) {
    T value = weightedSum(place, alpha, product, beta, c);
    if (e.bias.start) value += place.get(e.bias);
    if (bool isGradient = e.activation == Activation::GeluGradient;
        e.activation >= Activation::Gelu) {
      if (e.auxiliary.start && !isGradient) place.set(e.auxiliary, value);
      T result = gelu(isGradient ? place.get(e.auxiliary) : value, isGradient);
      value = isGradient ? value * result : result;
    }
    if (e.activation == Activation::Relu && value < 0) value = 0;
    largest = fmaxf(largest, fabsf(float(value)));
    place.set(d, value * dScale);
  });
  if (!e.largest) return;
  // Floats that are not negative are ordered as their bits are.
  __shared__ int inBlock;
  if (threadIdx.x == 0) inBlock = 0;
  __syncthreads();
  atomicMax(&inBlock, __float_as_int(largest));
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(reinterpret_cast<int*>(e.largest), inBlock);
}

void launchCombination(cudaStream_t stream, const Combination& c) {
  if (!c.m || !c.n || !c.count) return;
  withArithmetic<true>(c.arithmetic, [&](auto zero) {
    launch(combine<decltype(zero)>, Tile::grid(c.m, c.n, c.count, kHeight, kWidth), kHeight, 0,
           stream, c.m, c.n, c.alpha, c.a, c.beta, c.b, c.c, c.multiplies);
  });
}

void launchEpilogue(cudaStream_t stream, const Combination& c, const Epilogue& epilogue) {
  if (epilogue.largest) check(cudaMemsetAsync(epilogue.largest, 0, sizeof(float), stream));
  dim3 grid = Tile::grid(c.m, c.n, c.count, kHeight, kWidth);
  auto run = [&](auto kernel) {
    launch(kernel, grid, kHeight, 0, stream, c.m, c.n, c.alpha, c.a, c.beta, c.b, c.c, epilogue);
  };
  c.arithmetic == CUDA_R_64F ? run(finishProduct<double>) : run(finishProduct<float>);
}

}  // namespace anywarp::blas
