// The 8-bit floating-point formats, which are for storage: they convert, and have no arithmetic.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
namespace anywarp {
namespace narrow {

// E4M3 has no infinity: its top exponent holds numbers, but for one NaN of each sign.
struct E4M3 {
  static ANYWARP_MEMBER unsigned encode(float x, bool saturates = true) {
    return Format<4, 3>::encode(x, saturates ? 0x7e : 0x7f);
  }
  static ANYWARP_MEMBER float decode(unsigned bits) {
    return (bits & 0x7f) == 0x7f ? bitCast<float>(0x7fffffff) : Format<4, 3>::decodeFinite(bits);
  }
};

struct E5M2 {
  static ANYWARP_MEMBER unsigned encode(float x, bool saturates = true) {
    return Format<5, 2>::encode(x, saturates ? 0x7b : 0x7c);
  }
  static ANYWARP_MEMBER float decode(unsigned bits) { return Format<5, 2>::decode(bits); }
};

// A power of two, for scaling a block. The size is rounded up.
struct E8M0 {
  static ANYWARP_MEMBER unsigned encode(float x, bool saturates = true, bool roundsUp = true) {
    unsigned size = bitCast<unsigned>(x) & 0x7fffffff;
    unsigned exponent = size <= 0x400000 ? 0 : (size + (roundsUp ? 0x7fffff : 0)) >> 23;
    return isNan(x) ? 0xff : exponent == 0xff && saturates ? 0xfe : exponent;
  }
  static ANYWARP_MEMBER float decode(unsigned bits) {
    return bitCast<float>(bits == 0xff ? 0x7fff0000 : bits == 0 ? 0x400000 : bits << 23);
  }
};

}  // namespace narrow
}  // namespace anywarp

#define ANYWARP_TO_FP8(word, One, Two, number)                                    \
  ANYWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_##word##_to_fp8(                   \
      One x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {    \
    using namespace anywarp::narrow;                                              \
    return format == __NV_E4M3 ? E4M3::encode(number, saturation)                 \
                               : E5M2::encode(number, saturation);                \
  }                                                                               \
  ANYWARP_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##word##2_to_fp8x2(              \
      Two pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    One low = {pair.x}, high = {pair.y};                                          \
    return __nv_cvt_##word##_to_fp8(low, saturation, format) |                    \
           __nv_cvt_##word##_to_fp8(high, saturation, format) << 8;               \
  }
ANYWARP_TO_FP8(float, float, float2, x)
ANYWARP_TO_FP8(double, double, double2, standIn(x))
ANYWARP_TO_FP8(halfraw, __half_raw, __half2_raw, __half2float(x))
ANYWARP_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __bfloat162float(x))
#undef ANYWARP_TO_FP8

ANYWARP_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                    __nv_fp8_interpretation_t format) {
  using namespace anywarp::narrow;
  return __float2half(format == __NV_E4M3 ? E4M3::decode(x) : E5M2::decode(x));
}
ANYWARP_ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair,
                                                        __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(pair & 0xff, format).x,
          __nv_cvt_fp8_to_halfraw(pair >> 8, format).x};
}

#define ANYWARP_TO_E8M0(word, One, number)                            \
  ANYWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_##word##_to_e8m0(      \
      One x, __nv_saturation_t saturation, cudaRoundMode mode) {      \
    using namespace anywarp::narrow;                                  \
    return E8M0::encode(number, saturation, mode == cudaRoundPosInf); \
  }
ANYWARP_TO_E8M0(float, float, x)
ANYWARP_TO_E8M0(double, double, standIn(x))
ANYWARP_TO_E8M0(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x))
#undef ANYWARP_TO_E8M0

ANYWARP_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(anywarp::narrow::E8M0::decode(x));
}

#define ANYWARP_TO(Integer)                                         \
  ANYWARP_MEMBER explicit operator Integer() const {                \
    return anywarp::narrow::toInteger<Integer>(Codec::decode(__x)); \
  }
// One, two and four numbers of a format. Their constructors saturate.
#define ANYWARP_FP8_TYPES(One, Two, Four, TheCodec)                                                \
  struct One {                                                                                     \
    typedef anywarp::narrow::TheCodec Codec;                                                       \
    __nv_fp8_storage_t __x;                                                                        \
    One() = default;                                                                               \
    template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>        \
    ANYWARP_MEMBER explicit One(T x) : __x(Codec::encode(anywarp::narrow::standIn(x))) {}          \
    ANYWARP_MEMBER explicit One(__half x) : One(__half2float(x)) {}                                \
    ANYWARP_MEMBER explicit One(__nv_bfloat16 x) : One(__bfloat162float(x)) {}                     \
    ANYWARP_MEMBER explicit operator float() const { return Codec::decode(__x); }                  \
    ANYWARP_MEMBER explicit operator double() const { return Codec::decode(__x); }                 \
    ANYWARP_MEMBER explicit operator bool() const { return Codec::decode(__x) != 0; }              \
    ANYWARP_MEMBER explicit operator __half() const {                                              \
      float x = Codec::decode(__x);                                                                \
      return anywarp::narrow::isNan(x) ? CUDART_NAN_FP16 : __float2half(x);                        \
    }                                                                                              \
    ANYWARP_MEMBER explicit operator __nv_bfloat16() const {                                       \
      return __float2bfloat16(Codec::decode(__x));                                                 \
    }                                                                                              \
    ANYWARP_INTEGERS(ANYWARP_TO)                                                                   \
  };                                                                                               \
  struct Two {                                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    Two() = default;                                                                               \
    ANYWARP_MEMBER explicit Two(float2 a) : __x(One(a.x).__x | One(a.y).__x << 8) {}               \
    ANYWARP_MEMBER explicit Two(double2 a) : __x(One(a.x).__x | One(a.y).__x << 8) {}              \
    ANYWARP_MEMBER explicit Two(__half2 a) : Two(__half22float2(a)) {}                             \
    ANYWARP_MEMBER explicit Two(__nv_bfloat162 a) : Two(__bfloat1622float2(a)) {}                  \
    ANYWARP_MEMBER explicit operator float2() const {                                              \
      return {One::Codec::decode(__x & 0xff), One::Codec::decode(__x >> 8)};                       \
    }                                                                                              \
    ANYWARP_MEMBER explicit operator __half2() const { return __float22half2_rn(float2(*this)); }  \
    ANYWARP_MEMBER explicit operator __nv_bfloat162() const {                                      \
      return __float22bfloat162_rn(float2(*this));                                                 \
    }                                                                                              \
  };                                                                                               \
  struct Four {                                                                                    \
    __nv_fp8x4_storage_t __x;                                                                      \
    Four() = default;                                                                              \
    ANYWARP_MEMBER explicit Four(float4 a) : Four(Two(float2{a.x, a.y}), Two(float2{a.z, a.w})) {} \
    ANYWARP_MEMBER explicit Four(double4 a)                                                        \
        : Four(Two(double2{a.x, a.y}), Two(double2{a.z, a.w})) {}                                  \
    ANYWARP_MEMBER explicit Four(double4_16a a) : Four(double4{a.x, a.y, a.z, a.w}) {}             \
    ANYWARP_MEMBER explicit Four(double4_32a a) : Four(double4{a.x, a.y, a.z, a.w}) {}             \
    ANYWARP_MEMBER explicit Four(__half2 low, __half2 high) : Four(Two(low), Two(high)) {}         \
    ANYWARP_MEMBER explicit Four(__nv_bfloat162 low, __nv_bfloat162 high)                          \
        : Four(Two(low), Two(high)) {}                                                             \
    ANYWARP_MEMBER explicit operator float4() const {                                              \
      return {One::Codec::decode(__x & 0xff), One::Codec::decode(__x >> 8 & 0xff),                 \
              One::Codec::decode(__x >> 16 & 0xff), One::Codec::decode(__x >> 24)};                \
    }                                                                                              \
                                                                                                   \
   private:                                                                                        \
    ANYWARP_MEMBER Four(Two low, Two high) : __x(low.__x | (unsigned)high.__x << 16) {}            \
  };
ANYWARP_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, E4M3)
ANYWARP_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, E5M2)
ANYWARP_FP8_TYPES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, E8M0)
#undef ANYWARP_FP8_TYPES
#undef ANYWARP_TO
#endif
