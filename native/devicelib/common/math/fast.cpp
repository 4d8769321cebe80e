// The fast intrinsics, for targets that have no instructions for them.
#include "exponential.h"
#include "trigonometric.h"

namespace math {

// Far from zero the result means nothing, as on a GPU, but it stays a sine.
inline Angle<float> reduce_roughly(float x) {
  Angle<float> angle = reduce_moderate(x);
  angle.rest.high = clamp(angle.rest.high + x * 0, -1, 1);
  return angle;
}

}  // namespace math

ANYWARP_LIBRARY float __expf(float x) { return math::exp2(x * math::kLog2E<float>.high); }
ANYWARP_LIBRARY float __exp10f(float x) { return math::exp2(x * 3.32192809f); }
ANYWARP_LIBRARY float __logf(float x) { return math::log(x); }
ANYWARP_LIBRARY float __log2f(float x) { return math::log2(x); }
ANYWARP_LIBRARY float __log10f(float x) { return math::log2(x) * 0.301029996f; }
ANYWARP_LIBRARY float __powf(float x, float y) { return math::exp2(y * math::log2(x)); }
ANYWARP_LIBRARY float __sinf(float x) { return math::reduce_roughly(x).sin(); }
ANYWARP_LIBRARY float __cosf(float x) { return math::reduce_roughly(x).cos(); }
ANYWARP_LIBRARY float __tanf(float x) { return __sinf(x) / __cosf(x); }
ANYWARP_LIBRARY void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x), *cosine = __cosf(x);
}

// A GPU multiplies by the reciprocal, which is zero for the largest divisors.
ANYWARP_LIBRARY float __fdividef(float x, float y) {
  return x / math::choose(math::abs(y) > 0x1p126f, y * math::kInfinity<float>, y);
}
