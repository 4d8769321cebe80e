// Marsaglia's XORWOW ("Xorshift RNGs", 2003). Subsequences are 2^67 apart.
#pragma once

#include <anywarp/rand/jumps.h>
#include <anywarp/rand/reals.h>

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __anywarp_rand {

constexpr unsigned kWeylStep = 362437;

ANYWARP_ANYWHERE void shift(unsigned (&v)[5]) {
  unsigned t = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

// Moves `count` times 2^`power` steps.
__host__ __device__ inline void jump(unsigned (&state)[5], Bits64 count, int power) {
  unsigned v[5] = {state[0], state[1], state[2], state[3], state[4]};
  for (; count; count >>= 1, power++) {
    if (!(count & 1)) continue;
    unsigned sum[5] = {};
    for (int word = 0; word < 5; word++) {
      unsigned coefficients = xorwowJump(power)[word];
      for (int bit = 0; bit < 32; bit++, shift(v)) {
        unsigned mask = 0 - (coefficients >> bit & 1);
        for (int i = 0; i < 5; i++) sum[i] ^= v[i] & mask;
      }
    }
    for (int i = 0; i < 5; i++) v[i] = sum[i];
  }
  for (int i = 0; i < 5; i++) state[i] = v[i];
}

}  // namespace __anywarp_rand

ANYWARP_ANYWHERE unsigned curand(curandStateXORWOW* state) {
  __anywarp_rand::shift(state->v);
  state->d += __anywarp_rand::kWeylStep;
  return state->v[4] + state->d;
}

ANYWARP_ANYWHERE void skipahead(unsigned long long count, curandStateXORWOW* state) {
  // A jump costs more than 160 steps.
  for (unsigned steps = count % 256; steps; steps--) __anywarp_rand::shift(state->v);
  __anywarp_rand::jump(state->v, count >> 8, 8);
  state->d += __anywarp_rand::kWeylStep * unsigned(count);
}

ANYWARP_ANYWHERE void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  __anywarp_rand::jump(state->v, count, 67);
}

ANYWARP_ANYWHERE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStateXORWOW* state) {
  unsigned low = (unsigned(seed) ^ 0xaad26b49u) * 1099087573u;
  unsigned high = (unsigned(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  curandStateXORWOW seeded = {};
  seeded.d = 6615241 + low + high;
  seeded.v[0] = 123456789 + low, seeded.v[1] = 362436069 ^ low, seeded.v[2] = 521288629 + high;
  seeded.v[3] = 88675123 ^ high, seeded.v[4] = 5783321 + low;
  skipahead_sequence(subsequence, &seeded);
  skipahead(offset, &seeded);
  *state = seeded;
}

ANYWARP_ANYWHERE float curand_uniform(curandStateXORWOW* state) {
  return __anywarp_rand::unitFloat(curand(state));
}

ANYWARP_ANYWHERE double curand_uniform_double(curandStateXORWOW* state) {
  unsigned low = curand(state);
  return __anywarp_rand::unitDouble(low, curand(state));
}

ANYWARP_ANYWHERE float2 curand_normal2(curandStateXORWOW* state) {
  unsigned first = curand(state);
  return __anywarp_rand::normalPair(first, curand(state));
}

ANYWARP_ANYWHERE double2 curand_normal2_double(curandStateXORWOW* state) {
  double first = curand_uniform_double(state);
  return __anywarp_rand::normalPair(first, curand_uniform_double(state));
}
