// Warp votes, matches, shuffles and reductions.
#pragma once

ANYWARP_DEVICE unsigned __activemask() { return __anywarp_active_mask(); }
ANYWARP_DEVICE void __syncwarp(unsigned mask = ~0u) { __anywarp_sync_warp(mask); }

ANYWARP_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  return __anywarp_ballot(mask, vote);
}
ANYWARP_DEVICE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
ANYWARP_DEVICE int __all_sync(unsigned mask, int vote) { return !__any_sync(mask, !vote); }
ANYWARP_DEVICE int __uni_sync(unsigned mask, int vote) {
  int any = __any_sync(mask, vote), all = __all_sync(mask, vote);
  return any == all;
}

// The forms without a mask act on whichever lanes are there.
#ifdef __HIPCC__
ANYWARP_DEVICE unsigned long long __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
#else
ANYWARP_DEVICE unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
#endif
ANYWARP_DEVICE int __any(int vote) { return __any_sync(__activemask(), vote); }
ANYWARP_DEVICE int __all(int vote) { return __all_sync(__activemask(), vote); }

namespace anywarp::detail {

// A value as the 32-bit words that travel between lanes.
template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned at[count] = {};
  __device__ explicit Words(const T& value) { __builtin_memcpy(at, &value, sizeof value); }
};

template <unsigned (*shuffle)(unsigned, unsigned, int, int), class T>
ANYWARP_DEVICE T shuffleWords(unsigned mask, T value, int operand, int width) {
  Words<T> words(value);
#pragma unroll
  for (int i = 0; i < words.count; i++) words.at[i] = shuffle(mask, words.at[i], operand, width);
  __builtin_memcpy(&value, words.at, sizeof value);
  return value;
}

template <class T>
ANYWARP_DEVICE unsigned matchWords(unsigned mask, T value) {
  Words<T> words(value);
  unsigned same = mask;
#pragma unroll
  for (int i = 0; i < words.count; i++) same &= __anywarp_match_any(mask, words.at[i]);
  return same;
}

}  // namespace anywarp::detail

#define ANYWARP_SHUFFLE(name, primitive, T, Operand)                                        \
  ANYWARP_DEVICE T name##_sync(unsigned mask, T value, Operand operand, int width = 32) {   \
    return anywarp::detail::shuffleWords<primitive>(mask, value, operand, width);           \
  }                                                                                         \
  ANYWARP_DEVICE T name(T value, Operand operand, int width = 32) {                         \
    return name##_sync(__activemask(), value, operand, width);                              \
  }
#define ANYWARP_SHUFFLES(T)                                       \
  ANYWARP_SHUFFLE(__shfl, __anywarp_shuffle_index, T, int)        \
  ANYWARP_SHUFFLE(__shfl_up, __anywarp_shuffle_up, T, unsigned)   \
  ANYWARP_SHUFFLE(__shfl_down, __anywarp_shuffle_down, T, unsigned) \
  ANYWARP_SHUFFLE(__shfl_xor, __anywarp_shuffle_xor, T, int)
#define ANYWARP_EXCHANGES(T)                                                         \
  ANYWARP_SHUFFLES(T)                                                                \
  ANYWARP_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                 \
    return anywarp::detail::matchWords(mask, value);                                 \
  }                                                                                  \
  ANYWARP_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* allSame) {   \
    unsigned same = __match_any_sync(mask, value), present = __ballot_sync(mask, 1); \
    *allSame = same == present;                                                      \
    return *allSame ? present : 0;                                                   \
  }
ANYWARP_EXCHANGES(int)
ANYWARP_EXCHANGES(unsigned)
ANYWARP_EXCHANGES(long)
ANYWARP_EXCHANGES(unsigned long)
ANYWARP_EXCHANGES(long long)
ANYWARP_EXCHANGES(unsigned long long)
ANYWARP_EXCHANGES(float)
ANYWARP_EXCHANGES(double)
#undef ANYWARP_EXCHANGES

#define ANYWARP_REDUCTION(name, T, primitive, Word)                                   \
  extern "C" __device__ Word __anywarp_reduce_##primitive(unsigned mask, Word value); \
  ANYWARP_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {                   \
    return __anywarp_reduce_##primitive(mask, value);                                 \
  }
ANYWARP_REDUCTION(add, int, add, unsigned)
ANYWARP_REDUCTION(min, int, smin, int)
ANYWARP_REDUCTION(max, int, smax, int)
ANYWARP_REDUCTION(add, unsigned, add, unsigned)
ANYWARP_REDUCTION(min, unsigned, umin, unsigned)
ANYWARP_REDUCTION(max, unsigned, umax, unsigned)
ANYWARP_REDUCTION(and, unsigned, and, unsigned)
ANYWARP_REDUCTION(or, unsigned, or, unsigned)
ANYWARP_REDUCTION(xor, unsigned, xor, unsigned)
#undef ANYWARP_REDUCTION
