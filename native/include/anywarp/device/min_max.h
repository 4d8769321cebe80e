// The unqualified min and max that CUDA gives host and device code alike.
#pragma once

#define ANYWARP_MIN_MAX(Result, Left, Right)                                                    \
  ANYWARP_ANYWHERE Result min(Left a, Right b) { return (Result)a < (Result)b ? a : b; }        \
  ANYWARP_ANYWHERE Result max(Left a, Right b) { return (Result)a > (Result)b ? a : b; }
#define ANYWARP_SIGNED_AND_NOT(Signed)                               \
  ANYWARP_MIN_MAX(Signed, Signed, Signed)                            \
  ANYWARP_MIN_MAX(unsigned Signed, unsigned Signed, unsigned Signed) \
  ANYWARP_MIN_MAX(unsigned Signed, Signed, unsigned Signed)          \
  ANYWARP_MIN_MAX(unsigned Signed, unsigned Signed, Signed)
ANYWARP_SIGNED_AND_NOT(int)
ANYWARP_SIGNED_AND_NOT(long)
ANYWARP_SIGNED_AND_NOT(long long)
#undef ANYWARP_SIGNED_AND_NOT
#undef ANYWARP_MIN_MAX

ANYWARP_ANYWHERE float min(float a, float b) { return __builtin_fminf(a, b); }
ANYWARP_ANYWHERE float max(float a, float b) { return __builtin_fmaxf(a, b); }
ANYWARP_ANYWHERE double min(double a, double b) { return __builtin_fmin(a, b); }
ANYWARP_ANYWHERE double max(double a, double b) { return __builtin_fmax(a, b); }
ANYWARP_ANYWHERE double min(float a, double b) { return __builtin_fmin(a, b); }
ANYWARP_ANYWHERE double max(float a, double b) { return __builtin_fmax(a, b); }
ANYWARP_ANYWHERE double min(double a, float b) { return __builtin_fmin(a, b); }
ANYWARP_ANYWHERE double max(double a, float b) { return __builtin_fmax(a, b); }

#define ANYWARP_NAMED(prefix, T)                                  \
  ANYWARP_ANYWHERE T prefix##min(T a, T b) { return min(a, b); } \
  ANYWARP_ANYWHERE T prefix##max(T a, T b) { return max(a, b); }
ANYWARP_NAMED(u, unsigned)
ANYWARP_NAMED(ll, long long)
ANYWARP_NAMED(ull, unsigned long long)
#undef ANYWARP_NAMED
