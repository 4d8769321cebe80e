// HIP's older bfloat16, a type apart from the one in hip_bf16.h.
#pragma once

#ifndef __cplusplus
typedef struct {
  unsigned short data;
} hip_bfloat16;
#else
#include <anywarp/narrow/format.h>
#include <hip/hip_runtime.h>

#include <cmath>
#include <ostream>

struct hip_bfloat16 {
  unsigned short data;
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  ANYWARP_MEMBER explicit hip_bfloat16(float x) : data(anywarp::narrow::BfloatFormat::round(x)) {}
  ANYWARP_MEMBER explicit hip_bfloat16(float x, truncate_t)
      : data(anywarp::narrow::BfloatFormat::round(x, anywarp::narrow::rz)) {}
  ANYWARP_MEMBER hip_bfloat16& operator=(const float& x) { return *this = hip_bfloat16(x); }
  ANYWARP_MEMBER operator float() const { return anywarp::narrow::BfloatFormat::widen(data); }

  static ANYWARP_MEMBER hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
  static ANYWARP_MEMBER hip_bfloat16 round_to_bfloat16(float x, truncate_t) {
    return hip_bfloat16(x, truncate);
  }
};

// Comparisons need no operators of their own, since they are float's.
// clang-format off
#define ANYWARP_OPERATOR(op)                                                     \
  ANYWARP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {    \
    return hip_bfloat16(float(a) op float(b));                                   \
  }                                                                              \
  ANYWARP_ANYWHERE hip_bfloat16& operator op##=(hip_bfloat16& a, hip_bfloat16 b) { \
    return a = a op b;                                                           \
  }
#define ANYWARP_STEP(op)                                                                        \
  ANYWARP_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a) { return hip_bfloat16(op float(a)); } \
  ANYWARP_ANYWHERE hip_bfloat16& operator op##op(hip_bfloat16& a) { return a = float(a) op 1; } \
  ANYWARP_ANYWHERE hip_bfloat16 operator op##op(hip_bfloat16& a, int) {                         \
    hip_bfloat16 old = a;                                                                       \
    return op##op a, old;                                                                       \
  }
ANYWARP_OPERATOR(+)
ANYWARP_OPERATOR(-)
ANYWARP_OPERATOR(*)
ANYWARP_OPERATOR(/)
ANYWARP_STEP(+)
ANYWARP_STEP(-)
#undef ANYWARP_STEP
#undef ANYWARP_OPERATOR
// clang-format on

inline std::ostream& operator<<(std::ostream& out, const hip_bfloat16& x) {
  return out << float(x);
}

namespace std {
constexpr __host__ __device__ bool isinf(hip_bfloat16 x) { return (x.data & 0x7fff) == 0x7f80; }
constexpr __host__ __device__ bool isnan(hip_bfloat16 x) { return (x.data & 0x7fff) > 0x7f80; }
constexpr __host__ __device__ bool iszero(hip_bfloat16 x) { return (x.data & 0x7fff) == 0; }
}  // namespace std
#endif
