// The C++ spellings of mathematics, complex numbers and the constants, in device code.
#include <cuComplex.h>
#include <math_constants.h>

#include <cmath>
#include <complex>
#include <limits>

#include "check.h"

#define GIVES(T, ...) static_assert(std::is_same<decltype(__VA_ARGS__), T>::value, #__VA_ARGS__)

template <class T, class U>
__host__ __device__ bool near(T got, U expected) {
  return std::abs(got - T(expected)) < 1e-5;
}

__global__ void overloads(float half, int four) {
  GIVES(float, sin(half));
  GIVES(float, std::exp(half));
  GIVES(float, rsqrt(half));
  GIVES(float, erfinv(half));
  GIVES(float, exp10(half));
  GIVES(float, abs(half));
  GIVES(float, pow(half, half));
  GIVES(double, sqrt(four));
  GIVES(double, rsqrt(four));
  GIVES(double, atan2(half, 1.0));
  GIVES(long, abs(1L));
  CHECK(pow(half, four) == 0.0625 && std::pow(four, half) == 2 && pow(-four, 3) == -64);
  CHECK(powf(10, four) == 10000 && log10(1e4 * four / 4) == 4 && log2f(four) == 2);
  CHECK(cbrt(6.75 * four) == 3 && exp2f(four) == 16 && tgamma(four + 1.0) == 24);
  CHECK(std::abs(-four) == 4 && std::abs(-half) == half && fmax(half, four) == 4);
  CHECK(std::sqrtf(four) == 2 && std::fmod(4.5f, four) == half && std::ldexp(half, four) == 8);
  CHECK(std::lround(half) == 1 && std::lrint(half) == 0 && std::hypot(3, four) == 5);
  CHECK(near(std::erf(half), 0.5204999) && near(std::lgamma(half), 0.5723649));
  CHECK(isnan(sqrt(-half)) && !std::isnan(four) && std::isinf(1 / (half - half)));
  CHECK(std::fpclassify(half) == FP_NORMAL && std::signbit(-half) && std::isless(half, 1.0));
  CHECK(std::numeric_limits<float>::infinity() == CUDART_INF_F && isnan(CUDART_NAN));
  CHECK(__float_as_int(CUDART_NAN_F) == 0x7fffffff && acosf(-2 * half) == CUDART_PI_F);

  float sine, cosine, parts[] = {3, float(four), 12};
  sincos(half, &sine, &cosine);
  CHECK(sine == sinf(half) && cosine == cosf(half));
  sincospi(half, &sine, &cosine);
  CHECK(sine == 1 && cosine == 0);
  CHECK(normf(3, parts) == 13 && rnormf(2, parts) == 0.2f);
  CHECK(rhypotf(INFINITY, NAN * half) == 0 && norm3df(NAN, -INFINITY, half) == INFINITY);
  CHECK(__fdividef(1, 0x1p127f) == 0 && __saturatef(NAN * half) == 0);
}

template <class T>
__global__ void standardComplex(T one) {
  using Z = std::complex<T>;
  Z a(3 * one, 4), b(one, -2), infinite(INFINITY, INFINITY * one);
  CHECK(a * b == Z(11, -2) && a / b == Z(-1, 2) && abs(a) == 5 && norm(conj(b)) == 5);
  CHECK(near(sqrt(a), Z(2, 1)) && near(exp(log(a)), a) && near(pow(b, 2), b * b));
  CHECK(near(std::polar(one, arg(a)), a / T(5)) && near(asin(sin(b / T(4))), b / T(4)));
  T huge = std::numeric_limits<T>::max() / 8;
  CHECK(near(a * huge / (b * huge), Z(-1, 2)));
  CHECK(isinf(abs((infinite * Z(one)).real())) && isinf((a / Z(one - 1)).real()));
  CHECK(a / infinite == Z(0));
}

__host__ __device__ bool pairsWork(float one) {
  cuComplex a = make_cuComplex(3 * one, 4), b = make_cuFloatComplex(one, -2);
  cuDoubleComplex quotient = cuCdiv(cuComplexFloatToDouble(a), cuComplexFloatToDouble(b));
  cuComplex sum = cuCfmaf(a, b, cuConjf(cuCsubf(cuCmulf(a, b), cuCaddf(a, b))));
  return cuCabsf(a) == 5 && near(cuCreal(quotient), -1) && near(cuCimag(quotient), 2) &&
         cuCrealf(sum) == 18 && cuCimagf(sum) == 2;
}

__global__ void pairs(float one) { CHECK(pairsWork(one)); }

int main() {
  overloads<<<1, 1>>>(0.5f, 4);
  standardComplex<<<1, 1>>>(1.0f);
  standardComplex<<<1, 1>>>(1.0);
  pairs<<<1, 1>>>(1);
  if (!pairsWork(1) || rsqrt(4) != 0.5 || abs(std::complex<float>(3, 4)) != 5) puts("host");
  return finish();
}
