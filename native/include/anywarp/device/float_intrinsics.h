// Floating-point intrinsics: fast approximations, arithmetic and conversions with a rounding mode.
#pragma once

#include <anywarp/qualifiers.h>

extern "C" {
__device__ float __expf(float), __exp10f(float), __logf(float), __log2f(float), __log10f(float);
__device__ float __sinf(float), __cosf(float), __tanf(float), __tanhf(float);
__device__ float __powf(float, float), __fdividef(float, float), __frsqrt_rn(float);
__device__ void __sincosf(float, float*, float*);
}

ANYWARP_DEVICE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

#define ANYWARP_BIT_CAST(name, To, From) \
  ANYWARP_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
ANYWARP_BIT_CAST(__float_as_int, int, float)
ANYWARP_BIT_CAST(__float_as_uint, unsigned, float)
ANYWARP_BIT_CAST(__int_as_float, float, int)
ANYWARP_BIT_CAST(__uint_as_float, float, unsigned)
ANYWARP_BIT_CAST(__double_as_longlong, long long, double)
ANYWARP_BIT_CAST(__longlong_as_double, double, long long)
#undef ANYWARP_BIT_CAST

ANYWARP_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
ANYWARP_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
ANYWARP_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

// The library has the three directed roundings of each operation.
#define ANYWARP_DIRECTED(T, name, ...) \
  extern "C" __device__ T name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define ANYWARP_OPERATOR(T, name, op) \
  ANYWARP_DIRECTED(T, name, T, T)     \
  ANYWARP_DEVICE T name##_rn(T x, T y) { _Pragma("clang fp contract(off)") return x op y; }
#define ANYWARP_ARITHMETIC(T, prefix, f)                                 \
  ANYWARP_OPERATOR(T, prefix##add, +)                                    \
  ANYWARP_OPERATOR(T, prefix##sub, -)                                    \
  ANYWARP_OPERATOR(T, prefix##mul, *)                                    \
  ANYWARP_OPERATOR(T, prefix##div, /)                                    \
  ANYWARP_DIRECTED(T, prefix##rcp, T)                                    \
  ANYWARP_DIRECTED(T, prefix##sqrt, T)                                   \
  ANYWARP_DIRECTED(T, __fma##f, T, T, T)                                 \
  ANYWARP_DEVICE T prefix##rcp_rn(T x) { return 1 / x; }                 \
  ANYWARP_DEVICE T prefix##sqrt_rn(T x) { return __builtin_sqrt##f(x); } \
  ANYWARP_DEVICE T __fma##f##_rn(T x, T y, T z) { return __builtin_fma##f(x, y, z); }
ANYWARP_ARITHMETIC(float, __f, f)
ANYWARP_ARITHMETIC(double, __d, )
#undef ANYWARP_ARITHMETIC
#undef ANYWARP_OPERATOR

ANYWARP_DEVICE float __fmaf_ieee_rn(float x, float y, float z) { return __fmaf_rn(x, y, z); }
ANYWARP_DEVICE float __fmaf_ieee_rz(float x, float y, float z) { return __fmaf_rz(x, y, z); }
ANYWARP_DEVICE float __fmaf_ieee_ru(float x, float y, float z) { return __fmaf_ru(x, y, z); }
ANYWARP_DEVICE float __fmaf_ieee_rd(float x, float y, float z) { return __fmaf_rd(x, y, z); }

#define ANYWARP_TO_REAL(name, To, From) \
  ANYWARP_DIRECTED(To, name, From)      \
  ANYWARP_DEVICE To name##_rn(From x) { return (To)x; }
ANYWARP_TO_REAL(__int2float, float, int)
ANYWARP_TO_REAL(__uint2float, float, unsigned)
ANYWARP_TO_REAL(__ll2float, float, long long)
ANYWARP_TO_REAL(__ull2float, float, unsigned long long)
ANYWARP_TO_REAL(__ll2double, double, long long)
ANYWARP_TO_REAL(__ull2double, double, unsigned long long)
ANYWARP_TO_REAL(__double2float, float, double)
#undef ANYWARP_TO_REAL
#undef ANYWARP_DIRECTED
ANYWARP_DEVICE double __int2double_rn(int x) { return x; }
ANYWARP_DEVICE double __uint2double_rn(unsigned x) { return x; }

// A cast saturates in device code.
#define ANYWARP_TO_INTEGER(name, To, From)                                          \
  ANYWARP_DEVICE To name##_rn(From x) { return (To)__builtin_elementwise_rint(x); } \
  ANYWARP_DEVICE To name##_rz(From x) { return (To)x; }                             \
  ANYWARP_DEVICE To name##_ru(From x) { return (To)__builtin_elementwise_ceil(x); } \
  ANYWARP_DEVICE To name##_rd(From x) { return (To)__builtin_elementwise_floor(x); }
#define ANYWARP_TO_INTEGERS(From)                     \
  ANYWARP_TO_INTEGER(__##From##2int, int, From)       \
  ANYWARP_TO_INTEGER(__##From##2uint, unsigned, From) \
  ANYWARP_TO_INTEGER(__##From##2ll, long long, From)  \
  ANYWARP_TO_INTEGER(__##From##2ull, unsigned long long, From)
ANYWARP_TO_INTEGERS(float)
ANYWARP_TO_INTEGERS(double)
#undef ANYWARP_TO_INTEGERS
#undef ANYWARP_TO_INTEGER
