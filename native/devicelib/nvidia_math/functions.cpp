// The functions for which the GPU has an instruction that meets CUDA's bound. The common library
// has the rest.
#include "common/math/exponential.h"

namespace {

constexpr float kLog2E = math::kLog2E<float>.high, kLn2 = math::kLn2<float>.high;

}  // namespace

ANYWARP_LIBRARY float exp2f(float x) { return __nvvm_ex2_approx_f(x); }
ANYWARP_LIBRARY float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
ANYWARP_LIBRARY double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }

// 2^whole * 2^rest. `whole` stays among the exponents of normal floats, and beyond those the rest
// grows until the result overflows or fades.
ANYWARP_LIBRARY float expf(float x) {
  // Adding this rounds to an integer, and leaves that integer's biased exponent in the low bits.
  constexpr float kShifter = 0x1.8p23f + 127;
  float shifted = math::fma(__builtin_fminf(__builtin_fmaxf(x, -87), 87), kLog2E, kShifter);
  float rest = math::fma(x, math::kLog2E<float>.low, math::fma(x, kLog2E, kShifter - shifted));
  return __nvvm_ex2_approx_ftz_f(rest) * math::from_bits<float>(math::bits(shifted) << 23);
}

ANYWARP_LIBRARY float tanhf(float x) {
  float size = math::abs(x), square = x * x;
  float nearZero = math::fma(square * math::tanh_tail(square), size, size);
  float grown = __nvvm_ex2_approx_ftz_f(size * (2 * kLog2E));
  float nearOne = math::fma(__nvvm_rcp_approx_ftz_f(grown + 1), -2, 1);
  return math::copysign(size < 0.625f ? nearZero : nearOne, x);
}

ANYWARP_LIBRARY float __expf(float x) { return __nvvm_ex2_approx_f(x * kLog2E); }
ANYWARP_LIBRARY float __exp10f(float x) { return __nvvm_ex2_approx_f(x * 3.32192809f); }
ANYWARP_LIBRARY float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
ANYWARP_LIBRARY float __logf(float x) { return __log2f(x) * kLn2; }
ANYWARP_LIBRARY float __log10f(float x) { return __log2f(x) * 0.301029996f; }
ANYWARP_LIBRARY float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
ANYWARP_LIBRARY float __sinf(float x) { return __nvvm_sin_approx_f(x); }
ANYWARP_LIBRARY float __cosf(float x) { return __nvvm_cos_approx_f(x); }
ANYWARP_LIBRARY float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
ANYWARP_LIBRARY float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }

ANYWARP_LIBRARY void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x), *cosine = __cosf(x);
}

// CUDA and PTX spell the directed roundings differently.
#define ANYWARP_ARITHMETIC(cuda, ptx, T, prefix, f, t)                                     \
  ANYWARP_LIBRARY T prefix##add_##cuda(T x, T y) { return __nvvm_add_##ptx##_##t(x, y); }  \
  ANYWARP_LIBRARY T prefix##sub_##cuda(T x, T y) { return __nvvm_add_##ptx##_##t(x, -y); } \
  ANYWARP_LIBRARY T prefix##mul_##cuda(T x, T y) { return __nvvm_mul_##ptx##_##t(x, y); }  \
  ANYWARP_LIBRARY T prefix##div_##cuda(T x, T y) { return __nvvm_div_##ptx##_##t(x, y); }  \
  ANYWARP_LIBRARY T prefix##rcp_##cuda(T x) { return __nvvm_rcp_##ptx##_##t(x); }          \
  ANYWARP_LIBRARY T prefix##sqrt_##cuda(T x) { return __nvvm_sqrt_##ptx##_##t(x); }        \
  ANYWARP_LIBRARY T __fma##f##_##cuda(T x, T y, T z) { return __nvvm_fma_##ptx##_##t(x, y, z); }
#define ANYWARP_CONVERSION(name, builtin, To, From) \
  ANYWARP_LIBRARY To name(From x) { return builtin(x); }
#define ANYWARP_MODE(cuda, ptx)                                                           \
  ANYWARP_ARITHMETIC(cuda, ptx, float, __f, f, f)                                         \
  ANYWARP_ARITHMETIC(cuda, ptx, double, __d, , d)                                         \
  ANYWARP_CONVERSION(__int2float_##cuda, __nvvm_i2f_##ptx, float, int)                    \
  ANYWARP_CONVERSION(__uint2float_##cuda, __nvvm_ui2f_##ptx, float, unsigned)             \
  ANYWARP_CONVERSION(__ll2float_##cuda, __nvvm_ll2f_##ptx, float, long long)              \
  ANYWARP_CONVERSION(__ull2float_##cuda, __nvvm_ull2f_##ptx, float, unsigned long long)   \
  ANYWARP_CONVERSION(__ll2double_##cuda, __nvvm_ll2d_##ptx, double, long long)            \
  ANYWARP_CONVERSION(__ull2double_##cuda, __nvvm_ull2d_##ptx, double, unsigned long long) \
  ANYWARP_CONVERSION(__double2float_##cuda, __nvvm_d2f_##ptx, float, double)
ANYWARP_MODE(rz, rz)
ANYWARP_MODE(ru, rp)
ANYWARP_MODE(rd, rm)
