// vec, marray, half and the built-in functions. Expected values follow from the specification.
#define SYCL_SIMPLE_SWIZZLES
#include "checks.hpp"

#include <complex>

using namespace sycl;
using ext::oneapi::bfloat16;
using Mode = rounding_mode;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(double16) == 64);
static_assert(sizeof(mfloat3) == 12 && sizeof(half) == 2 && std::is_trivially_copyable_v<half4>);
static_assert(std::is_same_v<decltype(double2() < double2()), long2>);
static_assert(std::is_same_v<decltype(half(1) * 2.0f), float>);
static_assert(std::is_same_v<decltype(half(1) * 2), half>);
static_assert(std::is_same_v<decltype(sycl::sqrt(half(1))), half>);
static_assert((int2(1, 2) * 3).y() == 6 && half(0.5f) + half(1) == 1.5f);
static_assert(known_identity_v<minimum<>, half> > 65504 && known_identity_v<bit_and<>, int> == -1);
static_assert(std::numeric_limits<half>::max() == 65504 &&
              std::numeric_limits<half>::min() == 0x1p-14);
static_assert(std::numeric_limits<half>::epsilon() == 0x1p-10 &&
              std::numeric_limits<half>::min_exponent10 == -4);
static_assert(std::numeric_limits<bfloat16>::max() == 0x1.fep127 && bfloat16(257) == 256);
static_assert(range(2, 3, 4).size() == 24 && id(1, 2) + 1 == id(2, 3) && id(3) % 2 == 1);

// Names that CUDA takes are the program's own.
struct dim3 {};
int threadIdx, cudaSuccess;

template <class A, class B>
bool same(A a, B b) {
  return all(a == b);
}
bool near(float a, float b) { return sycl::fabs(a - b) <= 2e-6f * sycl::fabs(b); }

void vectors(Checks& checks) {
  int one = checks.zero + 1;
  int4 v(one, int2(2, 3), 4);
  CHECK(same(v * 2 - v / 2, int4(2, 3, 5, 6)) && same(7 % v, int4(0, 1, 1, 3)));
  CHECK(same(v > 2, int4(0, 0, -1, -1)) && same(!(v - 1), int4(-1, 0, 0, 0)));
  CHECK(same(v.wzyx(), int4(4, 3, 2, 1)) && same(v.odd() + v.lo(), int2(3, 6)));
  v.xy() = v.yx();
  v.hi() += 10;
  v.hi().lo() = 7;
  v.even().y() *= 2;
  CHECK(same(v, int4(2, 1, 14, 14)) && same(v++, int4(2, 1, 14, 14)) && v.a() == 15);
  CHECK(float2(1, 1).as<int2>().x() == 0x3f800000 &&
        uchar4(one, 0, 0, 1).as<vec<int, 1>>() == 0x1000001);
  CHECK(same(uchar2(200, 100) + uchar(100 * one), uchar2(44, 200)));

  float stored[7] = {0, 1, 2, 3, 4, 5, 6};
  float3 loaded;
  loaded.load(one, private_ptr<float>(stored));
  loaded.zyx().store(0, private_ptr<float>(stored));
  CHECK(stored[0] == 5 && stored[2] == 3 && stored[3] == 3 && loaded.hi().x() == 5);

  marray row{1.0f * one, 2.0f, 3.0f, 4.0f, 5.0f};
  CHECK(dot(row, row) == 55 && (row > 2)[2] && any(row == 5) && !all(row < 5));
  CHECK(sycl::sqrt(row * row)[4] == 5);
}

void conversions(Checks& checks) {
  float2 halves(2.5f + checks.zero, -2.5f);
  CHECK(same(halves.convert<int>(), int2(2, -2)) &&
        same(halves.convert<int, Mode::rte>(), int2(2, -2)));
  CHECK(same(halves.convert<int, Mode::rtp>(), int2(3, -2)));
  CHECK(same(halves.convert<int, Mode::rtn>(), int2(2, -3)));
  int4 odd(0x1000001 + checks.zero, -0x1000001, INT_MAX, INT_MIN);
  CHECK(same(odd.convert<float, Mode::rtz>(), float4(0x1p24, -0x1p24, 0x1p31 - 128, -0x1p31)));
  CHECK(same(odd.convert<float, Mode::rtp>(), float4(0x1p24 + 2, -0x1p24, 0x1p31, -0x1p31)));
  CHECK(same(odd.convert<float, Mode::rtn>(), float4(0x1p24, -0x1p24 - 2, 0x1p31 - 128, -0x1p31)));
  float2 extremes(1e6f + checks.zero, 1e-20f);
  CHECK(same(extremes.convert<half, Mode::rtz>(), half2(65504, 0)));
  CHECK(same(extremes.convert<half, Mode::rtp>(), half2(INFINITY, 0x1p-24f)));

  vec<bfloat16, 2> coarse(256 + checks.zero);
  CHECK(same(coarse + vec<bfloat16, 2>(1, 3), vec<bfloat16, 2>(256, 260)) &&
        sycl::sqrt(coarse).y() == 16);
  half big = 2048 + checks.zero;
  CHECK(big + 1 == 2048 && big + 3 == 2052 && big + 1.0f == 2049 && isinf(big * big));
  // Just above a tie, which a detour through float would lose.
  CHECK(half(2049 + 0x1p-30 + checks.zero) == 2050);
  CHECK(sycl::nextafter(big, half(0)) == 2047 && sycl::fma(big, half(64), -big * 31) > 65504);
  CHECK(sycl::fma(half(1 + 0x1p-10f), half(1 - 0x1p-10f), half(checks.zero - 1)) == -0x1p-20f);
}

void reals(Checks& checks) {
  float two = checks.zero + 2, second;
  int count;
  CHECK(near(rsqrt(two), 0.70710678f) && near(sycl::exp10(two), 100) &&
        near(rootn(-4 * two, 3), -2));
  CHECK(sinpi(two) == 0 && cospi(two + 0.5f) == 0 && near(tanpi(two / 8), 1) &&
        near(acospi(-two / 2), 1));
  CHECK(pown(-two, 3) == -8 && near(pown(two, -7), 1 / 128.f) &&
        pown(1 - two, (1 << 25) + 1) == -1);
  CHECK(isnan(powr(-two, two)) && near(powr(two, 0.5f), 1.41421356f) && isnan(rootn(-two, 2)));
  CHECK(near(sycl::sincos(two, &second), 0.90929743f) && near(second, -0.41614684f));
  CHECK(fract(-two / 8, &second) == 0.75f && second == -1 && fract(-1e-20f * two, &second) < 1);
  CHECK(sycl::frexp(6 * two, &count) == 0.75f && count == 4 && sycl::ldexp(two, 3) == 16);
  CHECK(sycl::remquo(7.0f, two, &count) == -1 && count == 4 &&
        sycl::ilogb(float2(two, 9)).y() == 3);
  CHECK(maxmag(-3.0f, two) == -3 && sign(-two) == -1 && step(two, 1.0f) == 0 &&
        mix(two, 4.0f, 0.25f) == 2.5f);
  CHECK(smoothstep(0.0f, two, 0.5f) == 0.15625f && near(degrees(two), 114.591559f));
  CHECK(same(clamp(float3(-1, two, 9), 0.0f, 3.0f), float3(0, 2, 3)) &&
        same(sycl::fmax(float2(1, 3), two), float2(2, 3)));
  CHECK(near(native::exp(two), 7.3890561f) && near(native::divide(1.0f, two), 0.5f) &&
        near(native::log2(4 * two), 3));
  CHECK(same(cross(float3(1, 0, 0), float3(0, two, 0)), float3(0, 0, 2)) &&
        distance(float2(1, two), float2(4, 6)) == 5);
  CHECK(near(length(float2(3e30f, 2e30f * two)), 5e30f) &&
        near(normalize(float2(3e-30f, 2e-30f * two)).x(), 0.6f));
  CHECK(same(normalize(float2(two - 2)), 0) && same(isnan(float2(two, NAN)), int2(0, -1)));
  CHECK(same(select(float2(1), float2(two), int2(1, -1)), float2(1, 2)) &&
        select(1.0f, two, 1) == 2);
  CHECK(near(std::abs(std::complex<float>(3, 2 * two) * std::exp(std::complex<float>(0, two))), 5));
  CHECK(bitselect(two, -1.0f, -0.0f) == -2 && isnan(nan(0u)));
}

void integers(Checks& checks) {
  int one = checks.zero + 1;
  CHECK(sycl::abs(-5 * one) == 5 && abs_diff(-2 * one, 5) == 7 && sycl::clamp(9 * one, 0, 4) == 4);
  CHECK(clz(uchar(one)) == 7 && clz(one - 1) == 32 && ctz(short(one - 1)) == 16 &&
        popcount(std::int8_t(-one)) == 8);
  CHECK(add_sat(INT_MAX, one) == INT_MAX && sub_sat(0u, uint(one)) == 0 &&
        add_sat(uchar(200), uchar(99 * one)) == 255);
  CHECK(hadd(INT_MAX, INT_MAX - one) == INT_MAX - 1 && rhadd(INT_MAX, INT_MAX - one) == INT_MAX);
  CHECK(mul_hi(-one, 2) == -1 && mul_hi(~0ul, 8ul * one) == 7 &&
        mad_sat(INT_MIN, 2 * one, 5) == INT_MIN);
  CHECK(rotate(uchar(0x81), uchar(one)) == 3 && rotate(0x80000001u, 32u * one) == 0x80000001u);
  CHECK(upsample(short(-one), ushort(2)) == -65534 && mad24(one, 3, 4) == 7);
  CHECK(same(sycl::min(int2(1, 5), 3 * one), int2(1, 3)));
}

int main() {
  queue queue;
  onBothSides(queue,
              [](Checks& checks) { vectors(checks), conversions(checks), integers(checks); });
  onBothSides(queue, [](Checks& checks) { reals(checks); });
  return verdict();
}
