#include "fft/kernels.h"

namespace anywarp::fft {
namespace {

constexpr unsigned kBlock = 256;

// Divides numbers below 2^31 by multiplying, which vector units can do.
struct Divisor {
  Divisor(unsigned value) : value(value), shift(31) {
    while (1ull << (shift - 31) < value) shift++;
    factor = ((1ull << shift) + value - 1) / value;
  }
  // Leaves the quotient, and returns the remainder.
  __device__ unsigned split(unsigned& number) const {
    unsigned quotient = (uint64_t)number * factor >> shift, rest = number - quotient * value;
    number = quotient;
    return rest;
  }

  unsigned value, shift, factor;
};

template <class Real>
__device__ Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class Real>
__device__ Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class Real>
__device__ Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

__device__ unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

struct Box {
  Divisor lengths[3];
  unsigned count;
};

struct Point {
  __device__ Point(unsigned index, const Box& box) {
    for (int axis = 2; axis >= 0; axis--) at[axis] = box.lengths[axis].split(index);
    member = index;
  }
  __device__ int64_t offset(const Strides& strides) const {
    return member * strides.batch + at[0] * strides.axes[0] + at[1] * strides.axes[1] +
           at[2] * strides.axes[2];
  }

  unsigned member, at[3];
};

template <class Real>
__global__ void fftPack(Boundary from, Complex<Real>* to, Box box) {
  unsigned index = threadNumber();
  if (index >= box.count) return;
  Point point(index, box);
  if (from.form == Boundary::Reals) {
    to[index] = {static_cast<Real*>(from.data)[point.offset(from.strides)], 0};
    return;
  }
  bool isMirrored = from.form == Boundary::HalfSpectrum && point.at[2] > from.lengths[2] / 2;
  for (int axis = 0; axis < 3; axis++)
    if (isMirrored && point.at[axis]) point.at[axis] = from.lengths[axis] - point.at[axis];
  Complex<Real> value = static_cast<Complex<Real>*>(from.data)[point.offset(from.strides)];
  to[index] = {value.re, isMirrored != from.conjugates ? -value.im : value.im};
}

template <class Real>
__global__ void fftUnpack(const Complex<Real>* from, Boundary to, Box box) {
  unsigned index = threadNumber();
  if (index >= box.count) return;
  Point point(index, box);
  Complex<Real> value = from[index];
  if (to.conjugates) value.im = -value.im;
  if (to.form == Boundary::Reals)
    static_cast<Real*>(to.data)[point.offset(to.strides)] = value.re;
  else if (to.form == Boundary::Complete || point.at[2] <= to.lengths[2] / 2)
    static_cast<Complex<Real>*>(to.data)[point.offset(to.strides)] = value;
}

// A pass reads [outer][radix][groups][run], and writes [outer][groups][radix][run].
struct Pass {
  Divisor run, groups;
  unsigned radix, done, count;
};

template <class Real, int Radix>
__global__ void fftPass(const Complex<Real>* from, Complex<Real>* to, Pass pass,
                        const Complex<Real>* roots) {
  unsigned index = threadNumber(), outer = index;
  if (index >= pass.count) return;
  unsigned within = pass.run.split(outer), group = pass.groups.split(outer);
  unsigned part = pass.groups.value * pass.run.value;
  Complex<Real> x[Radix], y[Radix];
  for (int j = 0; j < Radix; j++) x[j] = from[index + (outer * (Radix - 1) + j) * part];
  if constexpr (Radix == 2) {
    y[0] = x[0] + x[1], y[1] = x[0] - x[1];
  } else if constexpr (Radix == 4) {
    Complex<Real> even = x[0] + x[2], odd = x[1] + x[3], a = x[0] - x[2], b = x[1] - x[3];
    Complex<Real> turned = {b.im, -b.re};
    y[0] = even + odd, y[1] = a + turned, y[2] = even - odd, y[3] = a - turned;
  } else {
    unsigned rootStep = pass.groups.value * pass.done;
    for (int k = 0; k < Radix; k++) {
      y[k] = x[0];
      for (int j = 1; j < Radix; j++)
        y[k] = y[k] + (k ? x[j] * roots[j * k % Radix * rootStep] : x[j]);
    }
  }
  unsigned first = (index - within) * Radix + within;
  for (int k = 0; k < Radix; k++)
    to[first + k * pass.run.value] = k ? y[k] * roots[group * k * pass.done] : y[k];
}

// For any radix, with a thread for each result.
template <class Real>
__global__ void fftWidePass(const Complex<Real>* from, Complex<Real>* to, Pass pass,
                            const Complex<Real>* roots) {
  unsigned index = threadNumber(), outer = index, k = blockIdx.y;
  if (index >= pass.count) return;
  unsigned within = pass.run.split(outer), group = pass.groups.split(outer);
  unsigned part = pass.groups.value * pass.run.value, rootStep = pass.groups.value * pass.done;
  Complex<Real> sum = {0, 0};
  for (unsigned j = 0; j < pass.radix; j++)
    sum = sum + from[index + (outer * (pass.radix - 1) + j) * part] *
                    roots[j * k % pass.radix * rootStep];
  to[(index - within) * pass.radix + within + k * pass.run.value] =
      sum * roots[group * k * pass.done];
}

template <class Real>
__global__ void fftModulate(const Complex<Real>* from, Complex<Real>* to, unsigned oldLength,
                            Divisor newLength, Divisor inner, unsigned count,
                            const Complex<Real>* factors, bool conjugatesFirst) {
  unsigned index = threadNumber(), outer = index;
  if (index >= count) return;
  unsigned within = inner.split(outer), along = newLength.split(outer);
  Complex<Real> value = {0, 0};
  if (along < oldLength) {
    value = from[(outer * oldLength + along) * inner.value + within];
    value = Complex<Real>{value.re, conjugatesFirst ? -value.im : value.im} * factors[along];
  }
  to[index] = value;
}

unsigned blocksFor(unsigned threads) { return (threads + kBlock - 1) / kBlock; }

Box boxOf(const Boundary& array) {
  const unsigned* n = array.lengths;
  return {{n[0], n[1], n[2]}, n[0] * n[1] * n[2] * array.batch};
}

}  // namespace

template <class Real>
void Kernels<Real>::pack(const Boundary& from, Number* to, cudaStream_t stream) {
  Box box = boxOf(from);
  library::launch(fftPack<Real>, blocksFor(box.count), kBlock, 0, stream, from, to, box);
}

template <class Real>
void Kernels<Real>::unpack(const Number* from, const Boundary& to, cudaStream_t stream) {
  Box box = boxOf(to);
  library::launch(fftUnpack<Real>, blocksFor(box.count), kBlock, 0, stream, from, to, box);
}

template <class Real>
void Kernels<Real>::pass(const Number* from, Number* to, Axis axis, unsigned done, unsigned radix,
                         const Number* roots, cudaStream_t stream) {
  Pass pass = {axis.inner * done, axis.length / done / radix, radix, done,
               axis.outer * (axis.length / radix) * axis.inner};
  auto kernel = radix == 2   ? fftPass<Real, 2>
                : radix == 3 ? fftPass<Real, 3>
                : radix == 4 ? fftPass<Real, 4>
                : radix == 5 ? fftPass<Real, 5>
                             : fftWidePass<Real>;
  dim3 grid(blocksFor(pass.count), radix > 5 ? radix : 1);
  library::launch(kernel, grid, kBlock, 0, stream, from, to, pass, roots);
}

template <class Real>
void Kernels<Real>::modulate(const Number* from, Number* to, Axis axis, unsigned newLength,
                             const Number* factors, bool conjugatesFirst, cudaStream_t stream) {
  unsigned count = axis.outer * newLength * axis.inner;
  library::launch(fftModulate<Real>, blocksFor(count), kBlock, 0, stream, from, to, axis.length,
                  newLength, axis.inner, count, factors, conjugatesFirst);
}

template struct Kernels<float>;
template struct Kernels<double>;

}  // namespace anywarp::fft
