// One dimension of a Sobol sequence, in Gray-code order.
#pragma once

#include <anywarp/rand/reals.h>

#define ANYWARP_SOBOL(State, Word)                                                                \
  ANYWARP_ANYWHERE Word curand(State* state) {                                                    \
    Word point = state->x;                                                                        \
    /* The bit that changes is the count's lowest zero, or the first when the count wraps. */     \
    int bit = __builtin_ctzll(~(unsigned long long)state->i | 1ull << 63);                        \
    state->x ^= state->direction_vectors[bit % (8 * sizeof(Word))];                               \
    state->i++;                                                                                   \
    return point;                                                                                 \
  }                                                                                               \
  ANYWARP_ANYWHERE void skipahead(Word count, State* state) {                                     \
    state->i += count, state->x = state->c;                                                       \
    int bit = 0;                                                                                  \
    for (Word gray = state->i ^ state->i >> 1; gray; gray >>= 1, bit++)                           \
      if (gray & 1) state->x ^= state->direction_vectors[bit];                                    \
  }                                                                                               \
  ANYWARP_ANYWHERE float curand_uniform(State* state) {                                           \
    return __anywarp_rand::unitFloat(curand(state));                                              \
  }                                                                                               \
  ANYWARP_ANYWHERE double curand_uniform_double(State* state) {                                   \
    return __anywarp_rand::unitDouble(curand(state));                                             \
  }                                                                                               \
  ANYWARP_ANYWHERE float curand_normal(State* state) {                                            \
    return __anywarp_rand::normalFloatAt(curand(state));                                          \
  }                                                                                               \
  ANYWARP_ANYWHERE double curand_normal_double(State* state) {                                    \
    return __anywarp_rand::normalDoubleAt(curand(state));                                         \
  }                                                                                               \
  ANYWARP_ANYWHERE float curand_log_normal(State* state, float mean, float deviation) {           \
    return __anywarp_rand::logNormal(curand_normal(state), mean, deviation);                      \
  }                                                                                               \
  ANYWARP_ANYWHERE double curand_log_normal_double(State* state, double mean, double deviation) { \
    return __anywarp_rand::logNormal(curand_normal_double(state), mean, deviation);               \
  }

namespace __anywarp_rand {

template <class State, class Word>
ANYWARP_ANYWHERE void startSobol(const Word* directions, Word scramble, Word offset, State* state) {
  state->i = 0, state->c = scramble;
  for (unsigned bit = 0; bit < 8 * sizeof(Word); bit++)
    state->direction_vectors[bit] = directions[bit];
  skipahead(offset, state);
}

}  // namespace __anywarp_rand

#define ANYWARP_SOBOL_PAIR(bits, Word)                                                  \
  typedef struct curandStateSobol##bits {                                               \
    Word i, x, c, direction_vectors[bits];                                              \
  } curandStateSobol##bits##_t;                                                         \
  typedef struct curandStateScrambledSobol##bits {                                      \
    Word i, x, c, direction_vectors[bits];                                              \
  } curandStateScrambledSobol##bits##_t;                                                \
  ANYWARP_SOBOL(curandStateSobol##bits, Word)                                           \
  ANYWARP_SOBOL(curandStateScrambledSobol##bits, Word)                                  \
  ANYWARP_ANYWHERE void curand_init(const Word* directions, Word offset,                \
                                    curandStateSobol##bits* state) {                    \
    __anywarp_rand::startSobol(directions, (Word)0, offset, state);                     \
  }                                                                                     \
  ANYWARP_ANYWHERE void curand_init(const Word* directions, Word scramble, Word offset, \
                                    curandStateScrambledSobol##bits* state) {           \
    __anywarp_rand::startSobol(directions, scramble, offset, state);                    \
  }
ANYWARP_SOBOL_PAIR(32, unsigned)
ANYWARP_SOBOL_PAIR(64, unsigned long long)
#undef ANYWARP_SOBOL_PAIR
#undef ANYWARP_SOBOL
