// Checks what the math library returns at zeros, poles, infinities and NaN.
#include <cmath>
#include <cstdio>

#define EXPRESSIONS(X) \
  X(sqrt(x)) X(rsqrt(x)) X(cbrt(x)) X(rcbrt(x)) X(exp(x)) \
  X(exp2(x)) X(exp10(x)) X(expm1(x)) X(log(x)) X(log2(x)) \
  X(log10(x)) X(log1p(x)) X(sin(x)) X(cos(x)) X(tan(x)) \
  X(sinpi(x)) X(cospi(x)) X(asin(x)) X(acos(x)) X(atan(x)) \
  X(sinh(x)) X(cosh(x)) X(tanh(x)) X(asinh(x)) X(acosh(x)) \
  X(atanh(x)) X(erf(x)) X(erfc(x)) X(erfcx(x)) X(erfinv(x)) \
  X(erfcinv(x)) X(normcdf(x)) X(normcdfinv(x)) X(lgamma(x)) X(tgamma(x)) \
  X(j0(x)) X(j1(x)) X(y0(x)) X(y1(x)) X(cyl_bessel_i0(x)) \
  X(cyl_bessel_i1(x)) X(logb(x)) X(ilogb(x)) X(lrint(x)) X(llround(x)) \
  X(jn(1, x)) X(jn(-1, x)) X(yn(3, fabs(x))) X(pow(x, (T)3)) X(pow(x, (T)-0.5)) \
  X(pow((T)-1, x)) X(pow(x, x)) X(pow(x, -3)) X(atan2(x, -x)) X(hypot(x, nan)) \
  X(rhypot(x, x)) X(fmod((T)5, x)) X(fmod(x, (T)2)) X(remainder(x, (T)2)) X((remquo((T)1000, x, &n), n)) \
  X((frexp(x, &n), n)) X(fdim(x, (T)1)) X(fmax(x, -x)) X(fmin(x, -x)) X(fmax(-x, x)) \
  X(fmin(-x, x)) X(__expf(x)) X(__logf(x)) X(__powf(x, 2)) X(__fdividef(1, x)) \
  X(__saturatef(x)) X(sizeof(pow(x, 2))) X(sizeof(pow(x, 2.0))) X(sizeof(std::pow(x, 2))) X(sizeof(fmax(x, 2))) \
  X(sizeof(isnan(x))) \

#define NAME(...) #__VA_ARGS__,
#define STORE(...) out[row++ * N + threadIdx.x] = (__VA_ARGS__);
const int N = 10;

template <class T> __global__ void tabulate(const double *in, double *out) {
  T x = in[threadIdx.x], nan = in[N - 1];
  int row = 0, n;
  EXPRESSIONS(STORE)
}

int main() {
  const char *names[] = {EXPRESSIONS(NAME)};
  const double values[N] = {0.0, -0.0, 0.5, 1, -1, 2, -2, INFINITY, -INFINITY, NAN};
  const int rows = sizeof names / sizeof *names;
  double *in, *out;
  cudaMallocManaged(&in, sizeof values), cudaMallocManaged(&out, 2 * rows * sizeof values);
  memcpy(in, values, sizeof values);
  tabulate<float><<<1, N>>>(in, out);
  tabulate<double><<<1, N>>>(in, out + rows * N);
  cudaDeviceSynchronize();
  for (int row = 0; row < 2 * rows; row++) {
    printf("%s %s:", row < rows ? "float" : "double", names[row % rows]);
    for (int i = 0; i < N; i++) std::isnan(out[row * N + i]) ? printf(" nan") : printf(" %.4g", out[row * N + i]);
    printf("\n");
  }
  return cudaGetLastError();
}
