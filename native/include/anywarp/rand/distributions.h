// The distributions that the pseudorandom generators share.
#pragma once

#include <anywarp/rand/mrg32k3a.h>
#include <anywarp/rand/philox.h>
#include <anywarp/rand/xorwow.h>
#include <curand.h>

// A distribution function in steps of 2^-32.
struct curandDiscreteDistribution_st {
  unsigned least, count;
  const unsigned* bounds;  // Bits above bounds[i] give more than least + i.
};

namespace __anywarp_rand {

// What the spare half of a state's last pair is.
enum Spare { kNoSpare, kNormalSpare, kLogNormalSpare };

template <class Real, class DrawPair>
ANYWARP_ANYWHERE Real oneOfPair(int& held, Real& spare, Spare wanted, DrawPair draw) {
  if (held == wanted) return held = kNoSpare, spare;
  auto pair = draw();
  held = wanted, spare = pair.y;
  return pair.x;
}

template <class Pair, class Real>
ANYWARP_ANYWHERE Pair logNormalPair(Pair normal, Real mean, Real deviation) {
  return {logNormal(normal.x, mean, deviation), logNormal(normal.y, mean, deviation)};
}

ANYWARP_ANYWHERE unsigned lookUp(const curandDiscreteDistribution_st& table, unsigned bits) {
  unsigned low = 0, high = table.count;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (bits > table.bounds[middle])
      low = middle + 1;
    else
      high = middle;
  }
  return table.least + low;
}
ANYWARP_ANYWHERE unsigned lookUp(const curandDiscreteDistribution_st& table, Bits64 bits) {
  return lookUp(table, unsigned(bits >> 32));
}

// Hoermann, "The transformed rejection method for generating Poisson random variables", 1993.
template <class State>
__host__ __device__ unsigned poissonByRejection(State* state, double mean) {
  double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
  for (;;) {
    double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state);
    double edge = 0.5 - fabs(u), count = floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return unsigned(count);
    if (count < 0 || (edge < 0.013 && v > edge)) continue;
    double hat = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (log(hat) <= count * log(mean) - mean - lgamma(count + 1)) return unsigned(count);
  }
}

template <class State>
__host__ __device__ unsigned poissonByProducts(State* state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean); (product *= curand_uniform(state)) > 1;) count++;
  return count;
}

}  // namespace __anywarp_rand

#define ANYWARP_DISTRIBUTIONS_OF(State, Real, suffix)                                              \
  ANYWARP_ANYWHERE Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) {   \
    return __anywarp_rand::logNormalPair(curand_normal2##suffix(state), mean, deviation);          \
  }                                                                                                \
  ANYWARP_ANYWHERE Real curand_normal##suffix(State* state) {                                      \
    return __anywarp_rand::oneOfPair(state->boxmuller_flag##suffix,                                \
                                     state->boxmuller_extra##suffix, __anywarp_rand::kNormalSpare, \
                                     [=] { return curand_normal2##suffix(state); });               \
  }                                                                                                \
  ANYWARP_ANYWHERE Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {       \
    return __anywarp_rand::oneOfPair(                                                              \
        state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,                             \
        __anywarp_rand::kLogNormalSpare,                                                           \
        [=] { return curand_log_normal2##suffix(state, mean, deviation); });                       \
  }
#define ANYWARP_DISTRIBUTIONS(State)                                          \
  ANYWARP_DISTRIBUTIONS_OF(State, float, )                                    \
  ANYWARP_DISTRIBUTIONS_OF(State, double, _double)                            \
  ANYWARP_ANYWHERE unsigned curand_poisson(State* state, double mean) {       \
    if (!(mean >= 64)) return __anywarp_rand::poissonByProducts(state, mean); \
    if (mean <= 4000) return __anywarp_rand::poissonByRejection(state, mean); \
    return unsigned(sqrt(mean) * curand_normal_double(state) + mean + 0.5);   \
  }
ANYWARP_DISTRIBUTIONS(curandStateXORWOW)
ANYWARP_DISTRIBUTIONS(curandStatePhilox4_32_10)
ANYWARP_DISTRIBUTIONS(curandStateMRG32k3a)
#undef ANYWARP_DISTRIBUTIONS
#undef ANYWARP_DISTRIBUTIONS_OF

template <class State>
ANYWARP_ANYWHERE unsigned curand_discrete(State* state, curandDiscreteDistribution_t table) {
  return __anywarp_rand::lookUp(*table, curand(state));
}

ANYWARP_ANYWHERE float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean,
                                           float deviation) {
  using __anywarp_rand::logNormal;
  float4 n = curand_normal4(state);
  return make_float4(logNormal(n.x, mean, deviation), logNormal(n.y, mean, deviation),
                     logNormal(n.z, mean, deviation), logNormal(n.w, mean, deviation));
}

ANYWARP_ANYWHERE double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean,
                                                   double deviation) {
  double2 a = curand_log_normal2_double(state, mean, deviation);
  double2 b = curand_log_normal2_double(state, mean, deviation);
  return make_double4(a.x, a.y, b.x, b.y);
}

// Braces, unlike a call, evaluate from left to right.
ANYWARP_ANYWHERE uint4 curand_poisson4(curandStatePhilox4_32_10* state, double mean) {
  return {curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean),
          curand_poisson(state, mean)};
}

ANYWARP_ANYWHERE uint4 curand_discrete4(curandStatePhilox4_32_10* state,
                                        curandDiscreteDistribution_t table) {
  return {curand_discrete(state, table), curand_discrete(state, table),
          curand_discrete(state, table), curand_discrete(state, table)};
}
