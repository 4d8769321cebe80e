// The steps of the portable transform. They work on packed complex arrays of fewer than 2^31
// elements, and always forwards: the inverse is the conjugate of the conjugate's transform.
#pragma once

#include "fft/transform.h"

namespace anywarp::fft {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

// Where a program's array meets the packed one.
struct Boundary {
  enum Form { Complete, Reals, HalfSpectrum };

  void* data;
  Strides strides;
  Form form;
  bool conjugates;
  unsigned lengths[3], batch;
};

// An axis of a packed array, with the number of elements before and after it in index order.
struct Axis {
  unsigned outer, length, inner;
};

template <class Real>
struct Kernels {
  using Number = Complex<Real>;

  static void pack(const Boundary& from, Number* to, cudaStream_t stream);
  static void unpack(const Number* from, const Boundary& to, cudaStream_t stream);
  // One of Stockham's passes, after others whose radices multiply to `done`. `roots` holds the
  // powers of exp(-2 pi i / length).
  static void pass(const Number* from, Number* to, Axis axis, unsigned done, unsigned radix,
                   const Number* roots, cudaStream_t stream);
  // Multiplies along an axis by `factors`, and cuts it or pads it with zeros to `newLength`.
  static void modulate(const Number* from, Number* to, Axis axis, unsigned newLength,
                       const Number* factors, bool conjugatesFirst, cudaStream_t stream);
};

}  // namespace anywarp::fft
