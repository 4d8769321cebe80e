// The transform that every device can run. It packs the input, takes each axis through Stockham's
// passes, and unpacks. A length with a large prime factor becomes a convolution, after Bluestein.
#include <algorithm>
#include <complex>
#include <vector>

#include "base/device_array.h"
#include "fft/kernels.h"

namespace anywarp::fft {
namespace {

using library::DeviceArray;
using Table = std::vector<std::complex<double>>;

// A pass costs its radix for each element, so past this a convolution is cheaper.
constexpr int64_t kLargestRadix = 127;
// A batch goes through in parts of about this many elements, which bounds the scratch memory.
constexpr int64_t kElementsAtOnce = 1 << 22;

std::vector<unsigned> radicesOf(int64_t& length) {
  std::vector<unsigned> radices;
  for (; length % 4 == 0; length /= 4) radices.push_back(4);
  for (unsigned radix = 2; radix <= kLargestRadix; radix++)
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  return radices;
}

int64_t workingLength(int64_t length) {
  int64_t rest = length, padded = 1;
  radicesOf(rest);
  if (rest == 1) return length;
  while (padded < 2 * length - 1) padded *= 2;
  return padded;
}

std::complex<double> rootOfUnity(int64_t power, int64_t order) {
  // Quarter turns are taken out first, so that they are exact.
  int64_t quarters = (8 * power + order) / (2 * order);
  std::complex<double> root = std::polar(1.0, -M_PI_2 * (4 * power - quarters * order) / order);
  for (; quarters; quarters--) root = {root.imag(), -root.real()};
  return root;
}

// For a length that is a power of two.
void transformOnHost(Table& x, const Table& roots) {
  Table y(x.size());
  for (size_t run = 1, half = x.size() / 2; run <= half; run *= 2, x.swap(y))
    for (size_t i = 0; i < half; i++) {
      size_t start = i & ~(run - 1);
      y[i + start] = x[i] + x[i + half];
      y[i + start + run] = (x[i] - x[i + half]) * roots[start];
    }
}

template <class Real>
class AxisPlan {
 public:
  using Number = Complex<Real>;

  explicit AxisPlan(int64_t length) : working_(workingLength(length)) {
    if (length == 1) return;
    int64_t rest = working_;
    radices_ = radicesOf(rest);
    Table roots(working_);
    for (int64_t k = 0; k < working_; k++) roots[k] = rootOfUnity(k, working_);
    roots_ = upload(roots);
    if (working_ == length) return;
    Table chirp(length), filter(working_);
    for (int64_t k = 0; k < length; k++) {
      chirp[k] = rootOfUnity(k * k % (2 * length), 2 * length);
      filter[k] = filter[(working_ - k) % working_] = conj(chirp[k]);
    }
    transformOnHost(filter, roots);
    for (auto& each : filter) each = conj(each) / double(working_);
    chirp_ = upload(chirp), filter_ = upload(filter);
  }

  // Leaves the result in `data`, swapping it with `spare` as often as it needs.
  void run(Number*& data, Number*& spare, Axis axis, cudaStream_t stream) const {
    Axis wide = {axis.outer, unsigned(working_), axis.inner};
    auto passes = [&] {
      unsigned done = 1;
      for (unsigned radix : radices_) {
        Kernels<Real>::pass(data, spare, wide, done, radix, roots_.as<Number>(), stream);
        std::swap(data, spare), done *= radix;
      }
    };
    auto modulate = [&](Axis from, Axis to, const DeviceArray& factors, bool conjugates) {
      Kernels<Real>::modulate(data, spare, from, to.length, factors.as<Number>(), conjugates,
                              stream);
      std::swap(data, spare);
    };
    if (working_ == axis.length) return passes();
    modulate(axis, wide, chirp_, false), passes();
    modulate(wide, wide, filter_, true), passes();
    modulate(wide, axis, chirp_, true);
  }

 private:
  static DeviceArray upload(const Table& table) {
    return DeviceArray(std::vector<std::complex<Real>>(table.begin(), table.end()));
  }

  int64_t working_;
  std::vector<unsigned> radices_;
  DeviceArray roots_, chirp_, filter_;
};

template <class Real>
class PortableEngine : public Engine {
 public:
  using Number = Complex<Real>;

  explicit PortableEngine(const Transform& transform) : transform_(transform) {}

  bool run(const Call& call) override {
    const auto& n = transform_.lengths;
    int64_t elements = n[0] * n[1] * n[2], widest = 0;
    for (int64_t length : n) widest = std::max(widest, elements / length * workingLength(length));
    if (widest >> 31) library::refuse("on this device, a transform of 2^31 or more elements");
    while (axes_.size() < 3) axes_.emplace_back(n[axes_.size()]);

    int64_t atOnce = std::clamp<int64_t>(kElementsAtOnce / widest, 1, transform_.batch);
    library::Scratch scratch(2 * atOnce * widest * sizeof(Number), call.stream);
    for (int64_t first = 0; first < transform_.batch; first += atOnce) {
      unsigned members = std::min<int64_t>(atOnce, transform_.batch - first);
      Number *data = scratch.as<Number>(), *spare = data + atOnce * widest;
      Kernels<Real>::pack(boundary(call, false, first, members), data, call.stream);
      Axis axis = {members, 1, unsigned(elements)};
      for (int i = 0; i < 3; i++) {
        axis = {axis.outer * axis.length, unsigned(n[i]), unsigned(axis.inner / n[i])};
        axes_[i].run(data, spare, axis, call.stream);
      }
      Kernels<Real>::unpack(data, boundary(call, true, first, members), call.stream);
    }
    return true;
  }

 private:
  Boundary boundary(const Call& call, bool isOutput, int64_t first, unsigned members) const {
    const Transform& t = transform_;
    bool holdsReals = isOutput ? t.isToReal() : t.isFromReal();
    Strides strides = t.strides(isOutput, call.in == call.out);
    return {static_cast<Real*>(isOutput ? call.out : call.in) +
                first * strides.batch * (holdsReals ? 1 : 2),
            strides,
            holdsReals   ? Boundary::Reals
            : t.isReal() ? Boundary::HalfSpectrum
                         : Boundary::Complete,
            call.isInverse,
            {unsigned(t.lengths[0]), unsigned(t.lengths[1]), unsigned(t.lengths[2])},
            members};
  }

  Transform transform_;
  std::vector<AxisPlan<Real>> axes_;
};

}  // namespace

std::unique_ptr<Engine> portableEngine(const Transform& transform) {
  if (transform.isDouble()) return std::make_unique<PortableEngine<double>>(transform);
  return std::make_unique<PortableEngine<float>>(transform);
}

}  // namespace anywarp::fft
