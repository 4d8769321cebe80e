// Level 1. Sums go by a tree, so that long ones are as accurate as on a GPU, and repeatable.
#include "blas/numbers.cuh"

namespace anywarp::blas {

constexpr int kThreads = 256, kLeastPerThread = 16, kMostBlocks = 2048;

template <class T, bool kIsDense>
struct Elements {
  DEVICE T get(int64_t i) const {
    return kIsDense ? ((const T*)vector.start)[i]
                    : load<T>(vector.start, vector.type, i * vector.step);
  }
  DEVICE void set(int64_t i, T value) const {
    if (kIsDense)
      ((T*)vector.start)[i] = value;
    else
      store(vector.start, vector.type, i * vector.step, value);
  }

  Vector vector;
};

// Calls `body` with the vectors, in a form that is faster if they are of T and have no gaps.
template <class T, class Body>
DEVICE void withElements(Vector x, Vector y, Body body) {
  if (x.step == 1 && y.step == 1 && bytesOf(x.type) == sizeof(T) && y.type == x.type) {
    body(Elements<T, true>{x}, Elements<T, true>{y});
  } else {
    body(Elements<T, false>{x}, Elements<T, false>{y});
  }
}

// Each block has one run of the indices.
template <class Body>
DEVICE void forEachIndex(int64_t n, int64_t run, Body body) {
  int64_t first = blockIdx.x * run, end = first + run < n ? first + run : n;
  for (int64_t base = first; base < end; base += kThreads)
    if (int64_t i = base + threadIdx.x; i < end) body(i);
}

template <class T>
struct Factors {
  Factor<T> of[5];
};

template <class T>
__global__ void updateVectors(Update kind, int64_t n, int64_t run, Vector x, Vector y,
                              Factors<T> factors) {
  // x, y = xx x + xy y, yx x + yy y
  T first = factors.of[0].get(), xx = first, xy = factors.of[1].get();
  T yx = T{} - conjugated(xy), yy = first;
  if (kind == Update::RotateModified) {
    Real<T> flag = realPart(first);
    if (flag == -2) return;
    xx = flag == 0 ? T{1} : factors.of[1].get();
    yx = flag > 0 ? T{-1} : factors.of[2].get();
    xy = flag > 0 ? T{1} : factors.of[3].get();
    yy = flag == 0 ? T{1} : factors.of[4].get();
  }
  if (kind == Update::Axpy && isZero(first)) return;
  withElements<T>(x, y, [&](auto xs, auto ys) {
    forEachIndex(n, run, [&](int64_t i) {
      T a = xs.get(i);
      if (kind == Update::Scale) return xs.set(i, first * a);
      if (kind == Update::Copy) return ys.set(i, a);
      T b = ys.get(i);
      if (kind == Update::Axpy) return ys.set(i, first * a + b);
      xs.set(i, kind == Update::Swap ? b : xx * a + xy * b);
      ys.set(i, kind == Update::Swap ? a : yx * a + yy * b);
    });
  });
}

// Dot products keep the two parts. A norm keeps the squares of ordinary, tiny and huge numbers
// apart, each scaled into range (Blue, 1978). An extreme is a magnitude and its place from one.
template <class R>
struct Partial {
  R sums[3];
  int64_t place;
};

template <class R>
struct Ranges {
  static constexpr bool kIsWide = sizeof(R) == 8;
  static constexpr R kTiny = kIsWide ? 0x1p-511 : 0x1p-63, kGrow = kIsWide ? 0x1p537 : 0x1p75;
  static constexpr R kHuge = kIsWide ? 0x1p486 : 0x1p40, kShrink = kIsWide ? 0x1p-538 : 0x1p-88;
};

template <class R>
DEVICE void addSquare(Partial<R>& partial, R x) {
  bool isTiny = fabs(x)<Ranges<R>::kTiny, isHuge = fabs(x)> Ranges<R>::kHuge;
  R scaled = x * (isTiny ? Ranges<R>::kGrow : isHuge ? Ranges<R>::kShrink : R(1));
  R square = scaled * scaled;
  partial.sums[0] += isTiny || isHuge ? R(0) : square;
  partial.sums[1] += isTiny ? square : R(0);
  partial.sums[2] += isHuge ? square : R(0);
}

// The first of equals wins, and any number beats a NaN.
template <class R>
DEVICE void compete(Reduction kind, Partial<R>& partial, R size, int64_t place) {
  R best = partial.sums[0];
  bool isBetter =
      (kind == Reduction::Largest ? size > best : size < best) || (best != best && size == size);
  bool isEqual = size == best || (size != size && best != best);
  if (place && (!partial.place || isBetter || (isEqual && place < partial.place)))
    partial.sums[0] = size, partial.place = place;
}

template <class R>
DEVICE void merge(Reduction kind, Partial<R>& into, const Partial<R>& other) {
  if (kind >= Reduction::Largest) return compete(kind, into, other.sums[0], other.place);
  for (int i = 0; i < 3; i++) into.sums[i] += other.sums[i];
}

// Thread 0 gets the answer.
template <class R>
DEVICE Partial<R> mergeBlock(Reduction kind, Partial<R> mine) {
  __shared__ R sums[3][kThreads];
  __shared__ int64_t places[kThreads];
  unsigned me = threadIdx.x;
  for (unsigned half = kThreads / 2; half; half /= 2) {
    if (me >= half && me < 2 * half) {
      for (int i = 0; i < 3; i++) sums[i][me] = mine.sums[i];
      places[me] = mine.place;
    }
    __syncthreads();
    if (unsigned other = me + half; me < half)
      merge(kind, mine, {{sums[0][other], sums[1][other], sums[2][other]}, places[other]});
  }
  return mine;
}

template <class T>
__global__ void reduceRuns(Reduction kind, int64_t n, int64_t run, Vector x, Vector y,
                           Partial<Real<T>>* partials) {
  Partial<Real<T>> mine = {};
  withElements<T>(x, y, [&](auto xs, auto ys) {
    if (kind <= Reduction::DotConjugated)
      return forEachIndex(n, run, [&](int64_t i) {
        T product = conjugated(xs.get(i), kind == Reduction::DotConjugated) * ys.get(i);
        mine.sums[0] += realPart(product), mine.sums[1] += imaginaryPart(product);
      });
    forEachIndex(n, run, [&](int64_t i) {
      T a = xs.get(i);
      Real<T> size = fabs(realPart(a)) + fabs(imaginaryPart(a));
      if (kind == Reduction::Magnitudes) {
        mine.sums[0] += size;
      } else if (kind == Reduction::Norm) {
        addSquare(mine, realPart(a));
        if (kIsComplex<T>) addSquare(mine, imaginaryPart(a));
      } else {
        compete(kind, mine, size, i + 1);
      }
    });
  });
  mine = mergeBlock(kind, mine);
  if (threadIdx.x == 0) partials[blockIdx.x] = mine;
}

template <class R>
__global__ void finishReduction(Reduction kind, int count, const Partial<R>* partials, void* result,
                                cudaDataType type) {
  Partial<R> mine = {};
  for (int i = threadIdx.x; i < count; i += kThreads) merge(kind, mine, partials[i]);
  mine = mergeBlock(kind, mine);
  if (threadIdx.x) return;
  R value = mine.sums[0];
  if (kind == Reduction::Norm) {
    R tiny = sqrt(mine.sums[1]) / Ranges<R>::kGrow, huge = sqrt(mine.sums[2]) / Ranges<R>::kShrink;
    value = sqrt(value);
    if (value == value && (tiny > 0 || huge > 0)) value = hypot(value, huge > 0 ? huge : tiny);
  }
  if (type == CUDA_R_64I) {
    *static_cast<int64_t*>(result) = mine.place;
  } else if (type == CUDA_R_32I) {
    *static_cast<int*>(result) = mine.place;
  } else {
    store(result, realOf(type), 0, value);
    if (isComplex(type)) static_cast<R*>(result)[1] = mine.sums[1];
  }
}

static int64_t runFor(int64_t n) {
  int64_t perThread = partsOf(n, kThreads * kMostBlocks);
  return kThreads * (perThread > kLeastPerThread ? perThread : kLeastPerThread);
}

// A negative step walks the same memory from its far end.
static Vector fromFirst(Vector vector, int64_t n) {
  if (vector.step < 0 && n > 0)
    vector.start =
        (const char*)vector.start - (n - 1) * vector.step * int64_t(bytesOf(vector.type));
  return vector;
}

void launchUpdate(cudaStream_t stream, const VectorUpdate& update) {
  int64_t n = update.n, run = runFor(n);
  withArithmetic(arithmeticOf(update.x.type), [&](auto zero) {
    Factors<decltype(zero)> factors;
    for (int i = 0; i < 5; i++) factors.of[i] = update.factors[i];
    launch(updateVectors<decltype(zero)>, gridOf(partsOf(n, run)), kThreads, 0, stream, update.kind,
           n, run, fromFirst(update.x, n), fromFirst(update.y, n), factors);
  });
}

void launchReduction(cudaStream_t stream, Reduction kind, int64_t n, Vector x, Vector y,
                     void* result, cudaDataType resultType) {
  int64_t run = runFor(n), blocks = partsOf(n, run);
  withArithmetic(arithmeticOf(x.type), [&](auto zero) {
    using R = Real<decltype(zero)>;
    Scratch scratch(blocks * sizeof(Partial<R>), stream);
    auto* partials = scratch.as<Partial<R>>();
    if (blocks)
      launch(reduceRuns<decltype(zero)>, gridOf(blocks), kThreads, 0, stream, kind, n, run,
             fromFirst(x, n), fromFirst(y, n), partials);
    launch(finishReduction<R>, 1, kThreads, 0, stream, kind, blocks, partials, result, resultType);
  });
}

}  // namespace anywarp::blas
