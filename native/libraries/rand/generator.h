// A generator of the host API, and what can be asked of it.
#pragma once

#include <curand.h>

#include <cstdint>
#include <vector>

#include "base/device_array.h"

namespace anywarp::rand {

enum class Distribution { Bits, Uniform, Normal, LogNormal, Poisson };

// The distribution function of a Poisson variable, as curandDiscreteDistribution_st holds it.
struct PoissonTable {
  explicit PoissonTable(double mean);

  double mean;
  unsigned least;
  std::vector<unsigned> bounds;
};

struct Request {
  Distribution distribution;
  bool isWide;  // Doubles, or 64-bit integers.
  void* output;
  size_t count;
  double mean = 0, deviation = 1;
  // For Poisson, with `bounds` where the generator runs.
  unsigned least = 0, boundCount = 0;
  const unsigned* bounds = nullptr;
};

struct Generator {
  bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool isPhilox() const { return type == CURAND_RNG_PSEUDO_PHILOX4_32_10; }
  bool isWide() const { return type == CURAND_RNG_QUASI_SOBOL64; }

  curandRngType_t type;
  bool isOnHost;
  cudaStream_t stream = nullptr;
  uint64_t seed = 0;
  // As in cuRAND, the offset grows by each group that is drawn, and a change of any setting starts
  // again from there. Philox's groups hold four results, so its position runs ahead of that.
  uint64_t offset = 0, position = 0;
  curandOrdering_t order = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned dimensions = 1;
  // The states of the interleaved subsequences, or a quasirandom generator's directions.
  bool isPrepared = false;
  std::vector<char> states = {};
  library::DeviceArray deviceStates = {};
  size_t deviceBytes = 0;
};

void preparePseudo(Generator& generator);
void generatePseudo(Generator& generator, const Request& request);
void prepareQuasi(Generator& generator);
void generateQuasi(Generator& generator, const Request& request);

constexpr unsigned kMostDimensions = 20000;
// That many of curandDirectionVectors32_t, or of curandDirectionVectors64_t.
void* directionVectors(bool isWide);

}  // namespace anywarp::rand
