// What a plan computes, and the three ways to compute it.
#pragma once

#include <cufft.h>

#include <array>
#include <cstdint>
#include <memory>

#include "base/library.h"

namespace anywarp::fft {

// An array in the form of cufftPlanMany's arguments.
struct Embedding {
  std::array<long long, 3> extents;
  long long stride, distance;
};

// In elements: between the members of a batch, and along each axis.
struct Strides {
  int64_t batch, axes[3];
};

struct Transform {
  bool isDouble() const { return type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D; }
  bool isFromReal() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool isToReal() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  bool isReal() const { return isFromReal() || isToReal(); }

  // A real array without an embedding has padded rows if it is transformed in place.
  Strides strides(bool isOutput, bool isInPlace) const;

  cufftType type;
  int rank;
  std::array<long long, 3> lengths;  // The last `rank` count, and the others are 1.
  long long batch;
  bool isEmbedded;
  Embedding in, out;
};

struct Call {
  const char* name;
  void *in, *out;
  bool isInverse;
  cudaStream_t stream;
};

// Keeps what it has prepared for one transform.
class Engine {
 public:
  virtual ~Engine() = default;
  // False, with nothing done, if the call is not for this engine.
  virtual bool run(const Call& call) = 0;
};

std::unique_ptr<Engine> fftwEngine(const Transform& transform);
std::unique_ptr<Engine> nvidiaEngine(const Transform& transform);
std::unique_ptr<Engine> portableEngine(const Transform& transform);

}  // namespace anywarp::fft
