// L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive random
// number generators", 1999). Subsequences are 2^76 apart, and sequences 2^127.
#pragma once

#include <anywarp/rand/jumps.h>
#include <anywarp/rand/reals.h>

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __anywarp_rand {

// The recurrence x[n] = Newer x[n - Lag] - Oldest x[n - 3], modulo 2^32 - Gap.
template <unsigned Gap, unsigned Newer, int Lag, unsigned Oldest>
struct Recurrence {
  static constexpr unsigned kModulus = 0u - Gap;

  // Smaller, and congruent. Vector units cannot divide.
  __host__ __device__ static Bits64 fold(Bits64 x) { return (x >> 32) * Gap + unsigned(x); }
  __host__ __device__ static unsigned reduce(Bits64 x) {
    x = fold(fold(x));
    return unsigned(x < kModulus ? x : x - kModulus);
  }
  __host__ __device__ static unsigned step(unsigned (&s)[3]) {
    unsigned next = reduce((Bits64)Newer * s[3 - Lag] + (Bits64)Oldest * (kModulus - s[0]));
    s[0] = s[1], s[1] = s[2];
    return s[2] = next;
  }
  __host__ __device__ static void jump(unsigned (&s)[3], const unsigned* coefficients) {
    Bits64 sum[3] = {};
    for (int degree = 0; degree < 3; degree++, step(s))
      for (int i = 0; i < 3; i++) sum[i] += fold((Bits64)coefficients[degree] * s[i]);
    for (int i = 0; i < 3; i++) s[i] = reduce(sum[i]);
  }
};
typedef Recurrence<209, 1403580, 2, 810728> MrgFirst;
typedef Recurrence<22853, 527612, 1, 1370589> MrgSecond;

// Moves `count` times 2^`power` steps.
__host__ __device__ inline void jump(curandStateMRG32k3a* state, Bits64 count, int power) {
  for (; count; count >>= 1, power++) {
    if (!(count & 1)) continue;
    MrgFirst::jump(state->s1, mrgJump(power));
    MrgSecond::jump(state->s2, mrgJump(power) + 3);
  }
}

}  // namespace __anywarp_rand

// A whole number from 1 to the first modulus.
ANYWARP_ANYWHERE double curand_MRG32k3a(curandStateMRG32k3a* state) {
  using namespace __anywarp_rand;
  unsigned first = MrgFirst::step(state->s1), second = MrgSecond::step(state->s2);
  return first - second + (first > second ? 0 : 0u + MrgFirst::kModulus);
}

ANYWARP_ANYWHERE unsigned curand(curandStateMRG32k3a* state) {
  double stretched = curand_MRG32k3a(state) * 1.000000048662;
  return stretched < 4294967295.0 ? unsigned(stretched) : ~0u;
}

ANYWARP_ANYWHERE void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
  __anywarp_rand::jump(state, count, 0);
}

ANYWARP_ANYWHERE void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  __anywarp_rand::jump(state, count, 76);
}

ANYWARP_ANYWHERE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  __anywarp_rand::jump(state, count, 127);
}

ANYWARP_ANYWHERE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStateMRG32k3a* state) {
  using namespace __anywarp_rand;
  Bits64 low = seed ? unsigned(seed) ^ 0x55555555u : 1, high = seed ? seed >> 32 ^ 0xAAAAAAAAu : 1;
  curandStateMRG32k3a seeded = {};
  for (int i = 0; i < 3; i++) {
    seeded.s1[i] = MrgFirst::reduce(12345 * (i == 1 ? high : low));
    seeded.s2[i] = MrgSecond::reduce(12345 * (i == 1 ? low : high));
  }
  skipahead_subsequence(subsequence, &seeded);
  skipahead(offset, &seeded);
  *state = seeded;
}

ANYWARP_ANYWHERE double curand_uniform_double(curandStateMRG32k3a* state) {
  return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}

ANYWARP_ANYWHERE float curand_uniform(curandStateMRG32k3a* state) {
  return float(curand_uniform_double(state));
}

ANYWARP_ANYWHERE float2 curand_normal2(curandStateMRG32k3a* state) {
  float first = curand_uniform(state);
  return __anywarp_rand::normalPairAtAngle(first, curand_uniform(state) * __anywarp_rand::kTurnf);
}

ANYWARP_ANYWHERE double2 curand_normal2_double(curandStateMRG32k3a* state) {
  double first = curand_uniform_double(state);
  return __anywarp_rand::normalPair(first, curand_uniform_double(state));
}
