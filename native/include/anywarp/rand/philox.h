// Philox 4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011). The upper
// half of the counter is the subsequence.
#pragma once

#include <anywarp/rand/reals.h>

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // How many words of `output` are used up.
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

ANYWARP_ANYWHERE uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; round++) {
    unsigned long long first = 0xD2511F53ull * counter.x, second = 0xCD9E8D57ull * counter.z;
    counter = make_uint4(unsigned(second >> 32) ^ counter.y ^ key.x, unsigned(second),
                         unsigned(first >> 32) ^ counter.w ^ key.y, unsigned(first));
    key.x += 0x9E3779B9, key.y += 0xBB67AE85;
  }
  return counter;
}

namespace __anywarp_rand {

ANYWARP_ANYWHERE void advance(curandStatePhilox4_32_10* state, Bits64 blocks, Bits64 subsequences) {
  uint4 old = state->ctr;
  Bits64 low = ((Bits64)old.y << 32 | old.x) + blocks;
  Bits64 high = ((Bits64)old.w << 32 | old.z) + subsequences + (low < blocks);
  state->ctr = make_uint4(unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32));
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

ANYWARP_ANYWHERE unsigned choose(unsigned index, unsigned a, unsigned b, unsigned c, unsigned d) {
  return index & 2 ? (index & 1 ? d : c) : (index & 1 ? b : a);
}

}  // namespace __anywarp_rand

ANYWARP_ANYWHERE unsigned curand(curandStatePhilox4_32_10* state) {
  uint4 block = state->output;
  unsigned used = state->STATE;
  state->STATE = (used + 1) % 4;
  if (used == 3) __anywarp_rand::advance(state, 1, 0);
  return __anywarp_rand::choose(used, block.x, block.y, block.z, block.w);
}

ANYWARP_ANYWHERE uint4 curand4(curandStatePhilox4_32_10* state) {
  using __anywarp_rand::choose;
  uint4 a = state->output;
  __anywarp_rand::advance(state, 1, 0);
  uint4 b = state->output;
  unsigned used = state->STATE;
  return make_uint4(choose(used, a.x, a.y, a.z, a.w), choose(used, a.y, a.z, a.w, b.x),
                    choose(used, a.z, a.w, b.x, b.y), choose(used, a.w, b.x, b.y, b.z));
}

ANYWARP_ANYWHERE void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  unsigned used = state->STATE + count % 4;
  state->STATE = used % 4;
  __anywarp_rand::advance(state, count / 4 + used / 4, 0);
}

ANYWARP_ANYWHERE void skipahead_sequence(unsigned long long count,
                                         curandStatePhilox4_32_10* state) {
  __anywarp_rand::advance(state, 0, count);
}

ANYWARP_ANYWHERE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStatePhilox4_32_10* state) {
  *state = curandStatePhilox4_32_10();
  state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
  state->STATE = offset % 4;
  __anywarp_rand::advance(state, offset / 4, subsequence);
}

ANYWARP_ANYWHERE float curand_uniform(curandStatePhilox4_32_10* state) {
  return __anywarp_rand::unitFloat(curand(state));
}

ANYWARP_ANYWHERE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  using __anywarp_rand::unitFloat;
  uint4 bits = curand4(state);
  return make_float4(unitFloat(bits.x), unitFloat(bits.y), unitFloat(bits.z), unitFloat(bits.w));
}

// As in cuRAND this has 32 random bits, where the two after it have 53.
ANYWARP_ANYWHERE double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return __anywarp_rand::unitDouble(curand(state));
}

ANYWARP_ANYWHERE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  using __anywarp_rand::unitDouble;
  uint4 bits = curand4(state);
  return make_double2(unitDouble(bits.x, bits.y), unitDouble(bits.z, bits.w));
}

ANYWARP_ANYWHERE double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  double2 a = curand_uniform2_double(state), b = curand_uniform2_double(state);
  return make_double4(a.x, a.y, b.x, b.y);
}

ANYWARP_ANYWHERE float2 curand_normal2(curandStatePhilox4_32_10* state) {
  unsigned first = curand(state);
  return __anywarp_rand::normalPair(first, curand(state));
}

ANYWARP_ANYWHERE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  using __anywarp_rand::normalPair;
  uint4 bits = curand4(state);
  float2 a = normalPair(bits.x, bits.y), b = normalPair(bits.z, bits.w);
  return make_float4(a.x, a.y, b.x, b.y);
}

ANYWARP_ANYWHERE double2 curand_normal2_double(curandStatePhilox4_32_10* state) {
  double2 units = curand_uniform2_double(state);
  return __anywarp_rand::normalPair(units.x, units.y);
}

ANYWARP_ANYWHERE double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  double2 a = curand_normal2_double(state), b = curand_normal2_double(state);
  return make_double4(a.x, a.y, b.x, b.y);
}
