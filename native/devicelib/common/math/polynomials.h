// Written by fit_polynomials.py.
#pragma once

#include "pair.h"

namespace math {

// (exp(x) - 1 - x) / x^2, on [-0.3467, 0.3467].
inline float exp_tail(float x) {
  return horner(x, 0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558bp-5f, 0x1.123988p-7f, 0x1.6a4d48p-10f);
}

// (exp(x) - 1 - x) / x^2, on [-0.3467, 0.3467].
inline double exp_tail(double x) {
  return horner(x, 0x1.000000000000ap-1, 0x1.55555555554ffp-3, 0x1.55555555506a1p-5,
                0x1.11111111266f8p-7, 0x1.6c16c1847fa6cp-10, 0x1.a01a01316f5a3p-13,
                0x1.a0199943560c3p-16, 0x1.71df156fb86dfp-19, 0x1.28ae18fd4b6dfp-22,
                0x1.ad98abe7dd017p-26);
}

// (2^x - 1) / x, on [-0.5, 0.5].
inline float exp2_tail(float x) {
  return horner(x, 0x1.62e43p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7ap-5f, 0x1.3b2dd4p-7f, 0x1.5f094ap-10f,
                0x1.41788ap-13f);
}

// (2^x - 1) / x, on [-0.5, 0.5].
inline double exp2_tail(double x) {
  return horner(x, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d3p-5,
                0x1.3b2ab6fba11f3p-7, 0x1.5d87fe78b3f66p-10, 0x1.4309130c01a59p-13,
                0x1.ffcbfbf7921d9p-17, 0x1.62bfcddd28f32p-20, 0x1.b526102a5fe9ep-24,
                0x1.e611a265de6ep-28, 0x1.e80b1b9994a14p-32);
}

// (log(1 + x) - x) / x^2, on [-0.293, 0.4143].
inline float log_tail(float x) {
  return horner(x, -0x1.fffff8p-2f, 0x1.555548p-2f, -0x1.00042ep-2f, 0x1.99a81ap-3f,
                -0x1.5429c8p-3f, 0x1.2223f4p-3f, -0x1.0ed446p-3f, 0x1.0a05eap-3f, -0x1.3e4a02p-4f);
}

// (2 atanh(s) - 2s) / s^3, where x = s^2, on [0, 0.0295].
inline float atanh_tail(float x) {
  return horner(x, 0x1.555554p-1f, 0x1.999c24p-2f, 0x1.23d49cp-2f, 0x1.f11a5cp-3f);
}

// The same, on [0, 0.0295].
inline double atanh_tail(double x) {
  return horner(x, 0x1.5555555555593p-1, 0x1.999999997f97bp-2, 0x1.2492494235c01p-2,
                0x1.c71c51cbaa024p-3, 0x1.74664ca6f69d8p-3, 0x1.39a03e71d6cbfp-3,
                0x1.2f154ba16e885p-3);
}

// (2 atanh(s) - 2s - 2s^3 / 3) / s^5, where x = s^2, on [0, 0.0295].
inline float atanh_far_tail(float x) {
  return horner(x, 0x1.999998p-2f, 0x1.2493b6p-2f, 0x1.c63d84p-3f, 0x1.908a64p-3f);
}

// (2 atanh(s) - 2s - 2s^3 / 3) / s^5, where x = s^2, on [0, 0.0295].
inline double atanh_far_tail(double x) {
  return horner(x, 0x1.9999999999995p-2, 0x1.2492492493179p-2, 0x1.c71c71c55c535p-3,
                0x1.745d1842bc244p-3, 0x1.3b135e860b75ep-3, 0x1.112150eb2cd1dp-3,
                0x1.de1b941183b38p-4, 0x1.ebd27a6d709a1p-4);
}

// (sin(r) - r) / r^3, where x = r^2, on [0, 0.63].
inline float sin_tail(float x) {
  return horner(x, -0x1.555544p-3f, 0x1.1106cap-7f, -0x1.991de4p-13f);
}

// (sin(r) - r) / r^3, where x = r^2, on [0, 0.63].
inline double sin_tail(double x) {
  return horner(x, -0x1.5555555555547p-3, 0x1.111111110f58fp-7, -0x1.a01a019bb244dp-13,
                0x1.71de352355275p-19, -0x1.ae5e22dfa567ep-26, 0x1.5d7f20ab949bcp-33);
}

// (cos(r) - 1) / r^2, where x = r^2, on [0, 0.63].
inline float cos_tail(float x) {
  return horner(x, -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c1ap-10f, 0x1.99e0e8p-16f);
}

// (cos(r) - 1) / r^2, where x = r^2, on [0, 0.63].
inline double cos_tail(double x) {
  return horner(x, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14de6p-10, 0x1.a01a019c57274p-16,
                -0x1.27e4f7c7cc4a7p-22, 0x1.1ee9be72c520bp-29, -0x1.8f96cf51e615cp-37);
}

// (asin(r) - r) / r^3, where x = r^2, on [0, 0.25].
inline float asin_tail(float x) {
  return horner(x, 0x1.5555cap-3f, 0x1.33016cp-4f, 0x1.7489e4p-5f, 0x1.8bb868p-6f, 0x1.59c9acp-5f);
}

// (asin(r) - r) / r^3, where x = r^2, on [0, 0.25].
inline double asin_tail(double x) {
  return horner(x, 0x1.5555555555387p-3, 0x1.333333336f857p-4, 0x1.6db6db41d69b1p-5,
                0x1.f1c72c6c474bbp-6, 0x1.6e89ef94a3628p-6, 0x1.1c6c26168d09ep-6,
                0x1.c6f89f62a5c9fp-7, 0x1.8ee3c60e80e96p-7, 0x1.aabb50f5a75bbp-8,
                0x1.40aca42e005e4p-6, -0x1.0aeca13f5e976p-6, 0x1.05cb8dfc71e6cp-5);
}

// (atan(r) - r) / r^3, where x = r^2, on [0, 1].
inline float atan_tail(float x) {
  return horner(x, -0x1.5554e6p-2f, 0x1.997ae8p-3f, -0x1.231bbp-3f, 0x1.b56ac4p-4f, -0x1.3683bap-4f,
                0x1.64d1d6p-5f, -0x1.0fb2ap-6f, 0x1.85f124p-9f);
}

// (atan(r) - r) / r^3, where x = r^2, on [0, 1].
inline double atan_tail(double x) {
  return horner(
      x, -0x1.5555555555464p-2, 0x1.9999999985c83p-3, -0x1.2492491ffa77dp-3, 0x1.c71c70b03ce1cp-4,
      -0x1.745d034f0169p-4, 0x1.3b12be82a7242p-4, -0x1.1108f11a2ad18p-4, 0x1.e17b8bddf0abbp-5,
      -0x1.ad4044d3649ccp-5, 0x1.7f0c2dcf8ce6cp-5, -0x1.4fa099d3ce3d7p-5, 0x1.17b5d0223a744p-5,
      -0x1.a8d3ec3a2dbd8p-6, 0x1.17e22770ea60ep-6, -0x1.2f92523890bddp-7, 0x1.ff2886f2d257cp-9,
      -0x1.357862f57fcc4p-10, 0x1.db9fdea74199ap-13, -0x1.5a8fb56a2d1a2p-16);
}

// (sinh(r) - r) / r^3, where x = r^2, on [0, 1].
inline float sinh_tail(float x) {
  return horner(x, 0x1.55559ap-3f, 0x1.10f6fap-7f, 0x1.ab5438p-13f);
}

// (sinh(r) - r) / r^3, where x = r^2, on [0, 1].
inline double sinh_tail(double x) {
  return horner(x, 0x1.5555555555556p-3, 0x1.111111111102p-7, 0x1.a01a01a036cadp-13,
                0x1.71de3a3b61c15p-19, 0x1.ae646fa3c6512p-26, 0x1.6117161b1ae99p-33,
                0x1.b5be3dbe5cb8ep-41);
}

// (tanh(r) - r) / r^3, where x = r^2, on [0, 0.390625].
inline float tanh_tail(float x) {
  return horner(x, -0x1.555534p-2f, 0x1.110762p-3f, -0x1.b8439ap-5f, 0x1.525326p-6f,
                -0x1.769de4p-8f);
}

// (tanh(r) - r) / r^3, where x = r^2, on [0, 0.765625].
inline double tanh_tail(double x) {
  return horner(x, -0x1.5555555555539p-2, 0x1.111111110f672p-3, -0x1.ba1ba1b902543p-5,
                0x1.664f4853ae0d8p-6, -0x1.226e30af30b55p-7, 0x1.d6d335cf7a7a4p-9,
                -0x1.7d9c845f75b51p-10, 0x1.3520cd08bf633p-11, -0x1.f2f87c3a4d3dcp-13,
                0x1.8bc0eaf461b8ep-14, -0x1.27ed9fca67402p-15, 0x1.7ceaa904ecd83p-17,
                -0x1.65ecd0dd3bea6p-19, 0x1.5e82d42b4bd51p-22);
}

// (x + 1.5)^(-1/3), to 16 bits, on [-1.15, 1.33].
inline float rough_rcbrt(float x) {
  return horner(x, 0x1.bf4578p-1f, -0x1.8d6256p-3f, 0x1.6214b6p-4f, -0x1.7c6764p-5f, 0x1.85b808p-6f,
                -0x1.702302p-8f, 0x1.4be094p-7f, -0x1.89194ap-6f, 0x1.2afcfep-8f, 0x1.1196b6p-6f,
                -0x1.d79fcep-9f, -0x1.0bcf0cp-7f, 0x1.c49434p-9f);
}

// erf(r) / r - 1, where x = r^2, on [0, 1].
inline float erf_tail(float x) {
  return horner(x, 0x1.06eba8p-3f, -0x1.81274p-2f, 0x1.ce2d5p-4f, -0x1.b7fe9p-6f, 0x1.542e1p-8f,
                -0x1.a50b0ep-11f, 0x1.4c344ep-14f);
}

// erf(r) / r - 1, where x = r^2, on [0, 1].
inline double erf_tail(double x) {
  return horner(x, 0x1.06eba8214db68p-3, -0x1.812746b0379ap-2, 0x1.ce2f21a03fa85p-4,
                -0x1.b82ce311af12ep-6, 0x1.565bccef52dabp-8, -0x1.c02daebf3f60fp-11,
                0x1.f9a2968daecabp-14, -0x1.f4c81ecad176bp-17, 0x1.b96a32380a721p-20,
                -0x1.5b8254b655b7ep-23, 0x1.d38355068eddap-27, -0x1.a0f5940ec45dbp-31);
}

// log2(erfc(1 + x)), on [0, 3].
inline float log2_erfc(float x) {
  return horner(x, -0x1.558eaep+1f, -0x1.e7530ap+1f, -0x1.3765dap+0f, -0x1.e93358p-5f,
                0x1.ca1d58p-7f, -0x1.3b296ep-9f, 0x1.aa463p-13f);
}

// log2(erfc(1 + x)), on [0, 5].
inline double log2_erfc(double x) {
  return horner(x, -0x1.558eada6637f3p+1, -0x1.e75328fe78c2cp+1, -0x1.37627e9b5d8ebp+0,
                -0x1.eb313685d8f39p-5, 0x1.da57640d190b7p-7, -0x1.7603d98c86c15p-9,
                0x1.6701aa8d1b043p-12, 0x1.3e3e1b5fe081dp-15, -0x1.492a7b4d740d8p-15,
                0x1.d42c07420de26p-17, -0x1.9cca058b5ddc9p-19, 0x1.3d1b6c68bdb23p-22,
                0x1.67ca4d95c5976p-24, -0x1.9e0ca727ccbaep-25, 0x1.a687f6e1c6241p-27,
                -0x1.05b9eacde6a15p-29, 0x1.7ad7c153e8be8p-33, -0x1.ee4f2b0f1f9d2p-38);
}

// ((1 + 2r) erfcx(r) - 1) / u, where u = r / (r + 3) and x = 2u - 1, on [-1, 1].
inline float erfcx_tail(float x) {
  return horner(x, 0x1.03148cp-1f, -0x1.8df4cep-1f, 0x1.5d4092p-1f, -0x1.b0fe0ap-2f, 0x1.7971ap-3f,
                -0x1.8681f2p-5f, 0x1.0e5034p-13f, 0x1.3f7e66p-8f, -0x1.2322c6p-10f,
                -0x1.6a7f22p-12f, 0x1.4555aap-13f);
}

// ((1 + 2r) erfcx(r) - 1) / u, where u = r / (r + 3) and x = 2u - 1, on [-1, 1].
inline double erfcx_tail(double x) {
  return horner(
      x, 0x1.03148b5f9261dp-1, -0x1.8df4cdbd61a96p-1, 0x1.5d40a2324c5c6p-1, -0x1.b0fdddbee4503p-2,
      0x1.79703b437fd13p-3, -0x1.86984b2e38735p-5, 0x1.23872266d1869p-13, 0x1.426c152feb3a4p-8,
      -0x1.2b789a39c3eb4p-10, -0x1.b58adb0c50e23p-12, 0x1.b2034266efc31p-13, 0x1.6ac4ac8bc20adp-15,
      -0x1.17bb3ea689fd7p-15, -0x1.cc023d1dc4ca4p-18, 0x1.69dde7b54282dp-18, 0x1.a0d3ccbcc989ap-20,
      -0x1.c31353c8a10e8p-21, -0x1.a65cca9d7c317p-22, 0x1.de66871bfe6f4p-24, 0x1.8d7455a92aa19p-24,
      -0x1.50fa5ab2043bbp-27, -0x1.22beac9d422f7p-26, 0x1.35b5866861172p-32, 0x1.d5f5dfe0cd122p-30);
}

// erfinv(r) / r - 1, where x = -log(1 - r^2) - 2, on [-2, 4].
inline float erfinv_centre(float x) {
  return horner(x, 0x1.8244b4p-2f, 0x1.ff8664p-3f, -0x1.01f7p-9f, -0x1.bb9222p-10f, 0x1.c4c1b4p-13f,
                0x1.f9ff94p-18f, -0x1.44efccp-18f, 0x1.5c7826p-22f, 0x1.ff2a44p-25f,
                -0x1.9adadep-27f, 0x1.654b66p-31f);
}

// erfinv(r) / r - 1, where x = -log(1 - r^2) - 2, on [-2, 4].
inline double erfinv_centre(double x) {
  return horner(
      x, 0x1.8244b4540a1adp-2, 0x1.ff8666bb1460ep-3, -0x1.01f7f04aa40d5p-9, -0x1.bb9627a1f156p-10,
      0x1.c4dab7c5fa258p-13, 0x1.fcca0b2f1491ep-18, -0x1.471ec4d66b17ep-18, 0x1.5450988a50dcap-22,
      0x1.289ea20a75d78p-24, -0x1.bb1ac5ec7319bp-27, -0x1.19d5daa8c1f7cp-32, 0x1.4329a031f4118p-32,
      -0x1.7590ecf51319ap-36, -0x1.30989ecc38932p-38, 0x1.dbdf38eb5ad85p-41, 0x1.26bcfcef4a58dp-46,
      -0x1.61ae4ba0bd8d8p-46, 0x1.a0e531204a961p-50, 0x1.416c72446325ep-52, -0x1.037a5cc062dc3p-54,
      0x1.e27f5b7844d18p-62, 0x1.07ab70dc38abdp-60, -0x1.f7039619a3558p-64, 0x1.3dfb0cd46bdd8p-68);
}

// erfinv(r) / sqrt(w) - 1, where w = -log(1 - r^2) and x = log(w) - 3, on [-1.21, 1.64].
inline float erfinv_tail(float x) {
  return horner(x, -0x1.1c1d34p-5f, 0x1.6fd69cp-6f, -0x1.560b68p-8f, -0x1.655a74p-13f,
                0x1.e57d04p-12f, -0x1.3f2594p-13f, 0x1.b94544p-16f, 0x1.bbed86p-19f,
                -0x1.bf1388p-18f, 0x1.92b04p-19f, -0x1.febc1ep-22f);
}

// erfinv(r) / sqrt(w) - 1, where w = -log(1 - r^2) and x = log(w) - 3, on [-1.21, 1.64].
inline double erfinv_tail(double x) {
  return horner(
      x, -0x1.1c1d32634ab2ep-5, 0x1.6fd6ebf030904p-6, -0x1.560cbd6d55d89p-8, -0x1.672413a0d7a74p-13,
      0x1.e633a5400965dp-12, -0x1.39c1c2d2cbdedp-13, 0x1.90f4acc7f37d4p-16, 0x1.69aba00d84bc3p-21,
      -0x1.93cdd01ad295bp-19, 0x1.949198554840fp-19, -0x1.5f79b6c8f2293p-19, 0x1.9b188832eb42dp-20,
      -0x1.39b079e80c49ep-23, -0x1.84de80b0e1c6p-21, 0x1.6d2b181f0d386p-21, -0x1.d9e8c73ab890ap-24,
      -0x1.2c14a92e919fdp-22, 0x1.c426e5e93da8cp-23, 0x1.05c5ad176be83p-25, -0x1.ce23adfbcfc8fp-24,
      0x1.bf9de9c55dd6dp-26, 0x1.29229e6729231p-25, -0x1.4a882646c3a56p-26, -0x1.db6cce7fbf39bp-28,
      0x1.0151be4a43324p-27, 0x1.47777055dab5dp-32, -0x1.0091b6580c5f9p-29, 0x1.5217d5f59ee1ap-32,
      0x1.24dcc7841da79p-32, -0x1.a21217d3a80e9p-34, -0x1.8f65840543638p-37, 0x1.5bfaca6f68bcdp-37,
      -0x1.6fccfa5f9e95bp-40);
}

// The same, where x = log(w) - 5.5, on [-0.9, 1.12].
inline double erfinv_far_tail(double x) {
  return horner(x, -0x1.609804e11976cp-8, 0x1.1dea2b65d8e41p-8, -0x1.b6b8190aea47ap-10,
                0x1.97e843ca6428p-12, -0x1.ceda518dc423ap-15, 0x1.6582bac7a2d84p-19,
                0x1.f5f7bac0ebffp-21, -0x1.5bcf3a680694fp-22, 0x1.096ddfead830fp-24,
                -0x1.21e78289964c2p-27, 0x1.af6088a46d335p-31, -0x1.1c615c6e2d284p-36,
                -0x1.d6ad3a76a9061p-37, 0x1.134be68c8c3d8p-38, -0x1.36d6a91d1923bp-41);
}

// r times the error of Stirling's formula for lgamma(r), where x = r^-2, on [0, 0.015625].
inline float stirling_tail(float x) {
  return horner(x, 0x1.555556p-4f, -0x1.6c2952p-9f, 0x1.a9acbep-11f);
}

// r times the error of Stirling's formula for lgamma(r), where x = r^-2, on [0, 0.015625].
inline double stirling_tail(double x) {
  return horner(x, 0x1.5555555555545p-4, -0x1.6c16c16b2d354p-9, 0x1.a019fa34da0e2p-11,
                -0x1.380d074f80892p-11, 0x1.b68cd33d8c0edp-11, -0x1.ac3f525731344p-10);
}

// lgamma(1 + x) / x, on [-0.25, 0.25].
inline float lgamma_near_one(float x) {
  return horner(x, -0x1.2788dp-1f, 0x1.a51a66p-1f, -0x1.9a4c9ep-2f, 0x1.15140ap-2f, -0x1.a91e38p-3f,
                0x1.5a7292p-3f, -0x1.1d70eap-3f, 0x1.197b14p-3f, -0x1.3b179ap-3f);
}

// lgamma(1 + x) / x, on [-0.25, 0.25].
inline double lgamma_near_one(double x) {
  return horner(x, -0x1.2788cfc6fb619p-1, 0x1.a51a6625307d4p-1, -0x1.9a4d55beab199p-2,
                0x1.151322ac7d164p-2, -0x1.a8b9c17aebe7ap-3, 0x1.5b40cb10f7b6dp-3,
                -0x1.2703a1af451d1p-3, 0x1.010b363fafa86p-3, -0x1.c8068df2f89a2p-4,
                0x1.9a021ca218e3ep-4, -0x1.7486e0ad7e6b7p-4, 0x1.55624d43bcf2ap-4,
                -0x1.3bacc60e1b21ap-4, 0x1.255b6d02487a5p-4, -0x1.08677a0438bedp-4,
                0x1.eb2ce031ced04p-5, -0x1.3794c57f62cc3p-4, 0x1.2eedd25a9b1b3p-4);
}

// lgamma(2 + x) / x, on [-0.25, 0.25].
inline float lgamma_near_two(float x) {
  return horner(x, 0x1.b0ee6p-2f, 0x1.4a34cep-2f, -0x1.13dd64p-4f, 0x1.5127a6p-6f, -0x1.eb4d08p-8f,
                0x1.838106p-9f);
}

// lgamma(2 + x) / x, on [-0.25, 0.25].
inline double lgamma_near_two(double x) {
  return horner(x, 0x1.b0ee6072093cep-2, 0x1.4a34cc4a60f98p-2, -0x1.13e001a55750ep-4,
                0x1.51322ac7f277bp-6, -0x1.e404fc224d6f5p-8, 0x1.7add6e4328182p-9,
                -0x1.38ac5b39aa893p-10, 0x1.0b370b87352dep-11, -0x1.d3fe7e540dc32p-13,
                0x1.a0dae5feb2cecp-14, -0x1.78795c129b008p-15, 0x1.6756049b384b4p-16,
                -0x1.4d697619341ap-17);
}

// J0(r) without its first roots, where x = r^2 - 64, on [-64, 0].
inline float j0_rest(float x) {
  return horner(x, -0x1.0f085cp-17f, 0x1.5ffb5ap-22f, -0x1.841306p-28f, 0x1.f0a4a2p-35f,
                -0x1.a8ec18p-42f, 0x1.f55e2ep-50f, -0x1.2072b4p-57f, 0x1.24ecfcp-68f,
                -0x1.20110ap-73f);
}

// J0(r) without its first roots, where x = r^2 - 64, on [-64, 0].
inline double j0_rest(double x) {
  return horner(x, -0x1.0f085bb52544cp-17, 0x1.5ffb7247be2eap-22, -0x1.841087c4cd7b1p-28,
                0x1.f0d4db2d9ab1ep-35, -0x1.a72d1f989c42p-42, 0x1.03593cb36607dp-49,
                -0x1.e1ba87ef70d95p-58, 0x1.5fbe74b2b334cp-66, -0x1.9f44b7e441724p-75,
                0x1.94eaf00c9a709p-84, -0x1.4d3d1f199d46cp-93, 0x1.c8f36493d9968p-103,
                -0x1.27371eff40211p-112, 0x1.49c58ab9180d4p-122);
}

// The factor of r^0 log(r) in Y0(r), where x = r^2, on [0, 0.25].
inline float y0_logarithmic(float x) {
  return horner(x, 0x1.45f306p-1f, -0x1.45f21cp-3f, 0x1.455714p-7f, -0x1.d96c4p-13f);
}

// The factor of r^0 log(r) in Y0(r), where x = r^2, on [0, 0.25].
inline double y0_logarithmic(double x) {
  return horner(x, 0x1.45f306dc9c883p-1, -0x1.45f306dc9ca05p-3, 0x1.45f306dce2059p-7,
                -0x1.21bb94e598f81p-12, 0x1.21bcaf2c1b67ap-18, -0x1.74d0cbfde17aap-25,
                0x1.4b2e4c8d60ea5p-31);
}

// The power series in Y0(r) / r^0, where x = r^2, on [0, 0.25].
inline float y0_regular(float x) {
  return horner(x, -0x1.2e4d6ap-4f, 0x1.6bbcbcp-3f, -0x1.075bfp-6f, 0x1.19261cp-11f);
}

// The power series in Y0(r) / r^0, where x = r^2, on [0, 0.25].
inline double y0_regular(double x) {
  return horner(x, -0x1.2e4d699cbd01fp-4, 0x1.6bbcb410342c6p-3, -0x1.075b1bbf46e8ap-6,
                0x1.1a6206c3bf239p-11, -0x1.3e9990314d1a6p-17, 0x1.bd0cc2cab85c6p-24,
                -0x1.c089128196d28p-31);
}

// Y0(r) / (r - z), where z is root 1 and x = (r - z) / (r + z), on [-0.282422, 0.43149].
inline float y0_around1(float x) {
  return horner(x, 0x1.c24372p-1f, -0x1.c24372p-1f, -0x1.666554p-3f, -0x1.85c5e4p-1f,
                -0x1.9e1f1cp-2f, -0x1.367aeap-1f, -0x1.79b536p-3f, -0x1.cd3bc4p-4f, 0x1.478abap-1f,
                0x1.3134c8p+0f, -0x1.5fe35ep-2f, -0x1.494a5ep-5f, 0x1.6e293cp+3f);
}

// Y0(r) / (r - z), where z is root 1 and x = (r - z) / (r + z), on [-0.282422, 0.43149].
inline double y0_around1(double x) {
  return horner(
      x, 0x1.c24371844b88ap-1, -0x1.c24371844b88ap-1, -0x1.6662ac9bdd95ap-3, -0x1.85c5a17f29478p-1,
      -0x1.9e75067a04557p-2, -0x1.36c7df9fb0506p-1, -0x1.66dbab8f62de9p-3, -0x1.60b719f26b162p-4,
      0x1.ebbccc23e5212p-2, 0x1.9057ccc0bcbfp-1, 0x1.6e8e695f361c7p+0, 0x1.d1b14f383b67fp+0,
      0x1.3614faf9394cap+1, 0x1.5b695583425dp+1, 0x1.8c5d419191caep+1, 0x1.8f0e35132c9c2p+1,
      0x1.6849effafacf6p+1, 0x1.0d59243b3768ap+1, 0x1.2fd80a0ddbbe2p+2, 0x1.09cec322b506bp+0,
      -0x1.b0bc195176817p+4, 0x1.8368b6cd93bf3p+4, 0x1.c0c6e57418efap+6, -0x1.041ecffea527p+8,
      -0x1.fb4fcc6296043p+6, 0x1.6c0be6b55a52cp+9, -0x1.36fee9739e64dp+9);
}

// Y0(r) / (r - z), where z is root 2 and x = (r - z) / (r + z), on [-0.275091, 0.163076].
inline float y0_around2(float x) {
  return horner(x, -0x1.9c3426p-2f, 0x1.9c3426p-2f, 0x1.046e4ep+2f, 0x1.159ae6p+2f, -0x1.d74674p+2f,
                -0x1.0c4824p+5f, -0x1.d10414p+5f, -0x1.5db496p+5f, 0x1.e4d756p+5f, 0x1.24c5dep+8f,
                0x1.1543a8p+9f, 0x1.c9733ep+8f);
}

// Y0(r) / (r - z), where z is root 2 and x = (r - z) / (r + z), on [-0.275091, 0.163076].
inline double y0_around2(double x) {
  return horner(
      x, -0x1.9c34256a12a0cp-2, 0x1.9c34256a12a0ep-2, 0x1.046e3c9ba9066p+2, 0x1.159b138014569p+2,
      -0x1.d743e529d285ep+2, -0x1.0c4df6ebd3ea3p+5, -0x1.d0cad99905ff6p+5, -0x1.5af6b50f39c1dp+5,
      0x1.d6e6a30cd566ap+5, 0x1.131180b2172bep+8, 0x1.1a6f008b6329bp+9, 0x1.84bc6b1915937p+9,
      0x1.3f5d9242b52b3p+9, -0x1.95b5cd805e2f4p+7, -0x1.ff5d3121fb99dp+10, -0x1.33854bbe506bp+12,
      -0x1.04d3f7a1f902cp+13, -0x1.5a70c5a89f069p+13, -0x1.49d359cf27f5p+13, -0x1.16dc1b2ad3d03p+11,
      0x1.e194fd7fa7bf6p+13, 0x1.bc6c832776efep+14, 0x1.16fc98029d17ap+14);
}

// Y0(r) / (r - z), where z is root 3 and x = (r - z) / (r + z), on [-0.126017, 0.0605824].
inline float y0_around3(float x) {
  return horner(x, 0x1.334ccap-2f, -0x1.334ccap-2f, -0x1.3e42d8p+3f, -0x1.44a9a2p+3f,
                0x1.5b8596p+6f, 0x1.2083f2p+8f, 0x1.29ae14p+7f, -0x1.42c944p+10f, -0x1.075a5cp+12f,
                -0x1.449764p+12f);
}

// Y0(r) / (r - z), where z is root 3 and x = (r - z) / (r + z), on [-0.126017, 0.0605824].
inline double y0_around3(double x) {
  return horner(x, 0x1.334cca0697a5bp-2, -0x1.334cca0697a5bp-2, -0x1.3e42d6b589027p+3,
                -0x1.44a9c595ac3ecp+3, 0x1.5b843e7c6d18cp+6, 0x1.2086798b72a1cp+8,
                0x1.2afe0c1d34592p+7, -0x1.4294880999095p+10, -0x1.0e22f5da06a09p+12,
                -0x1.71e0583654c08p+12, 0x1.25ee9ed123b9ep+11, 0x1.e55be69773e6p+14,
                0x1.35c61a3942086p+16, 0x1.b2aef6247414ap+16, 0x1.1fb1605b63396p+15,
                -0x1.03d25e3b948a2p+18, -0x1.776f21a078d7cp+19, -0x1.a77349f11c894p+19);
}

// P(r) / sqrt(pi) of Hankel's expansion of order 0, where x = 128 / r^2 - 1, on [-1, 1].
inline float hankel_p0(float x) {
  return horner(x, 0x1.20b552p-1f, -0x1.3d5004p-12f, 0x1.d6d97ep-19f, -0x1.f4784ep-24f);
}

// P(r) / sqrt(pi) of Hankel's expansion of order 0, where x = 128 / r^2 - 1, on [-1, 1].
inline double hankel_p0(double x) {
  return horner(x, 0x1.20b552abcccf6p-1, -0x1.3d50050302e99p-12, 0x1.d0c04e2ff3061p-19,
                -0x1.f16a8968493c8p-24, 0x1.f0699c384debcp-28, -0x1.77f4ec0992881p-31,
                0x1.80a034d944ce5p-34, -0x1.ee695317ee0d1p-37, 0x1.7808ea126f21p-39,
                -0x1.43cbaf4116c3ap-41, 0x1.98b7d06dece22p-43, -0x1.01f24be001e19p-44);
}

// r Q(r) / sqrt(pi) of Hankel's expansion of order 0, where x = 128 / r^2 - 1, on [-1, 1].
inline float hankel_q0(float x) {
  return horner(x, -0x1.1f92b2p-4f, 0x1.43a6b2p-12f, -0x1.c1a1c2p-18f);
}

// r Q(r) / sqrt(pi) of Hankel's expansion of order 0, where x = 128 / r^2 - 1, on [-1, 1].
inline double hankel_q0(double x) {
  return horner(x, -0x1.1f92b3d683e19p-4, 0x1.43659ba743095p-12, -0x1.bf6bbf34026fp-18,
                0x1.58646514ec58ep-22, -0x1.b78f78ca3eceap-26, 0x1.8f0a083239b42p-29,
                -0x1.d6411a8efc78cp-32, 0x1.52d5682a78706p-34, -0x1.15109225ae87bp-36,
                0x1.00c9c566f6dc8p-38, -0x1.8cf1825ee7b57p-40, 0x1.037e3744f90eep-41);
}

// (I0(r) / r^0 - 1) / x, where x = r^2, on [0, 64].
inline float i0_tail(float x) {
  return horner(x, 0x1p-2f, 0x1.fffffp-7f, 0x1.c71ddp-12f, 0x1.c70942p-18f, 0x1.23c18ep-24f,
                0x1.ff2218p-32f, 0x1.6c0eb2p-39f, 0x1.c4b15ap-48f, 0x1.fdf62cp-55f);
}

// (I0(r) / r^0 - 1) / x, where x = r^2, on [0, 64].
inline double i0_tail(double x) {
  return horner(x, 0x1p-2, 0x1.fffffffffffffp-7, 0x1.c71c71c71c756p-12, 0x1.c71c71c71be76p-18,
                0x1.23456789b6057p-24, 0x1.02e85c07b88bp-31, 0x1.522a440ec8b54p-39,
                0x1.522a422b18bdcp-47, 0x1.0b3149f65394ap-55, 0x1.55ffd74adb6c7p-64,
                0x1.69e0dd898db6ep-73, 0x1.40c937a922495p-82, 0x1.f16b73c912ebdp-92,
                0x1.13b46924582ebp-101, 0x1.19055f194b7f7p-110);
}

// I0(r) sqrt(r) / exp(r), where x = 16 / r - 1, on [-1, 1].
inline float i0_far(float x) {
  return horner(x, 0x1.9bd428p-2f, 0x1.b8796cp-9f, 0x1.1db20cp-13f, 0x1.751cbp-17f, 0x1.a618bp-20f,
                0x1.8183fep-22f);
}

// I0(r) sqrt(r) / exp(r), where x = 16 / r - 1, on [-1, 1].
inline double i0_far(double x) {
  return horner(
      x, 0x1.9bd428ad249a5p-2, 0x1.b87969bb93bdcp-9, 0x1.1daa72b5ac783p-13, 0x1.75e5ee6faf07cp-17,
      0x1.8e513ee127eb2p-20, 0x1.3f49ad0bd7244p-22, 0x1.7d0a84e3324cdp-24, 0x1.51cd281ba8a35p-25,
      0x1.72cf18a529f38p-26, 0x1.039ed10a86904p-27, -0x1.dc1d4032bd47ep-28, -0x1.cc7b1acbbd25fp-27,
      -0x1.4b111db32b142p-28, 0x1.01b1b016ddf1fp-27, 0x1.a7a28961a6adcp-28, -0x1.cd52043caa1b6p-29,
      -0x1.1b0df1d1bdbf1p-28, 0x1.61fe15d42c5fcp-30, 0x1.00d9986ecba06p-29, -0x1.904b05c18e852p-32,
      -0x1.2343b58dbdaafp-31, 0x1.cf25b35a8097cp-35, 0x1.346f6c6f95a02p-34);
}

// J1(r) without its first roots, where x = r^2 - 64, on [-64, 0].
inline float j1_rest(float x) {
  return horner(x, 0x1.517f3p-15f, -0x1.3848bep-19f, 0x1.bdc342p-25f, -0x1.5dc438p-31f,
                0x1.606e54p-38f, -0x1.f19d7cp-46f, 0x1.0c0fap-53f, -0x1.69714p-62f,
                0x1.c507fap-70f);
}

// J1(r) without its first roots, where x = r^2 - 64, on [-64, 0].
inline double j1_rest(double x) {
  return horner(x, 0x1.517f30234baa5p-15, -0x1.3848b9914d38ep-19, 0x1.bdc395497230ap-25,
                -0x1.5dc281b8948aap-31, 0x1.606db335789c1p-38, -0x1.f27e2f2523783p-46,
                0x1.06415089b5c34p-53, -0x1.abca872a356e4p-62, 0x1.16e66b3e8d62ap-70,
                -0x1.29c9b3033d243p-79, 0x1.08cbc1d1881a5p-88, -0x1.9749fc0c9aa85p-98,
                0x1.cd5852ddf8cap-108, -0x1.b99b706b4adc6p-117);
}

// The factor of r^1 log(r) in Y1(r), where x = r^2, on [0, 1].
inline float y1_logarithmic(float x) {
  return horner(x, 0x1.45f306p-2f, -0x1.45f26ep-5f, 0x1.b253e2p-10f, -0x1.17a3dp-15f);
}

// The factor of r^1 log(r) in Y1(r), where x = r^2, on [0, 1].
inline double y1_logarithmic(double x) {
  return horner(x, 0x1.45f306dc9c882p-2, -0x1.45f306dc9c6e6p-5, 0x1.b2995e7b4f42fp-10,
                -0x1.21bb9435d7396p-15, 0x1.cf9263df98978p-22, -0x1.ee64132e0acfp-29,
                0x1.71dd31014799cp-36);
}

// The power series in Y1(r) / r^1, where x = r^2, on [0, 1].
inline float y1_regular(float x) {
  return horner(x, -0x1.91866p-3f, 0x1.bd38eap-5f, -0x1.833174p-9f, 0x1.242e1ep-14f);
}

// The power series in Y1(r) / r^1, where x = r^2, on [0, 1].
inline double y1_regular(double x) {
  return horner(x, -0x1.91866143cbc8ap-3, 0x1.bd3975c75b43fp-5, -0x1.835b978945741p-9,
                0x1.2c7dbff80d1a1p-14, -0x1.0a78075614a26p-20, 0x1.32e31c1f8f9e1p-27,
                -0x1.eef1b04dab4a8p-35, 0x1.c7fed11a09f97p-43);
}

// Y1(r) / (r - z), where z is root 1 and x = (r - z) / (r + z), on [-0.374441, 0.26111].
inline float y1_around1(float x) {
  return horner(x, 0x1.0aa484p-1f, -0x1.0aa484p-1f, -0x1.27beaap+0f, -0x1.1931bp+1f,
                -0x1.c162d4p-1f, 0x1.513a2p+0f, 0x1.94386ep+2f, 0x1.6229dp+3f, 0x1.038356p+4f,
                0x1.0ab1f2p+4f, 0x1.2bf4d8p+2f, -0x1.73788ep+4f, -0x1.a3a7f2p+4f);
}

// Y1(r) / (r - z), where z is root 1 and x = (r - z) / (r + z), on [-0.374441, 0.26111].
inline double y1_around1(double x) {
  return horner(
      x, 0x1.0aa48442f014bp-1, -0x1.0aa48442f014bp-1, -0x1.27beb276484e9p+0, -0x1.19319b5c9c2ap+1,
      -0x1.c17b1cfd4a4b1p-1, 0x1.5121bc86af19cp+0, 0x1.953f9cb8441f2p+2, 0x1.632b2d615fb66p+3,
      0x1.f878cc00a4c6ap+3, 0x1.f181e8b78db0dp+3, 0x1.31704128cc8cp+3, -0x1.bb82aec4bd9abp+2,
      -0x1.088d9861c7cf1p+5, -0x1.17fbfaef07942p+6, -0x1.bdf5f0a5fd9e6p+6, -0x1.2f93dc76f1487p+7,
      -0x1.619bcf76d791fp+7, -0x1.596aa27e7421bp+7, -0x1.e3bf651c1ca9ep+6, -0x1.eccca248bd3c4p+3,
      0x1.2f4068b271fb3p+7, 0x1.b8fd191a078ep+8, 0x1.ecaf8c61d5d55p+9, 0x1.96e25b738d11fp+10,
      0x1.96e93a3b392a6p+10, 0x1.653fa4042f4fbp+9);
}

// Y1(r) / (r - z), where z is root 2 and x = (r - z) / (r + z), on [-0.182978, 0.126336].
inline float y1_around2(float x) {
  return horner(x, -0x1.5c7c56p-2f, 0x1.5c7c56p-2f, 0x1.964c3cp+2f, 0x1.c1dbdap+2f, -0x1.bbddc2p+4f,
                -0x1.a7c898p+6f, -0x1.1223f6p+7f, 0x1.76af02p+6f, 0x1.8c1904p+9f, 0x1.b7d94ep+10f,
                0x1.c08162p+10f);
}

// Y1(r) / (r - z), where z is root 2 and x = (r - z) / (r + z), on [-0.182978, 0.126336].
inline double y1_around2(double x) {
  return horner(x, -0x1.5c7c556f0c19ap-2, 0x1.5c7c556f0c19ap-2, 0x1.964c0d1095938p+2,
                0x1.c1db97be77051p+2, -0x1.bbd3bdea90a26p+4, -0x1.a7be1fa4a40b2p+6,
                -0x1.126ad6c962ffep+7, 0x1.713fc686fa571p+6, 0x1.8a43565ebf93ep+9,
                0x1.c445053b6c90dp+10, 0x1.186d16f7c0c6cp+11, 0x1.ff456823fe419p+7,
                -0x1.8a737040fa611p+12, -0x1.1c1c0eb81e936p+14, -0x1.f16c69cc3e7a8p+14,
                -0x1.1e970279f3463p+15, -0x1.ccd86c9986ec7p+13, 0x1.c29cf5d89317ap+15,
                0x1.9e67610647898p+17, 0x1.9dcce9d1f958bp+18, 0x1.883c868c20902p+18);
}

// Y1(r) / (r - z), where z is root 3 and x = (r - z) / (r + z), on [-0.102334, -0.0359126].
inline float y1_around3(float x) {
  return horner(x, 0x1.15f9fap-2f, -0x1.15c364p-2f, -0x1.a2d746p+3f, -0x1.a7c798p+3f,
                0x1.6c16bcp+7f, 0x1.5254aep+9f, 0x1.93b77ap+9f);
}

// Y1(r) / (r - z), where z is root 3 and x = (r - z) / (r + z), on [-0.102334, -0.0359126].
inline double y1_around3(double x) {
  return horner(x, 0x1.15f993fba932cp-2, -0x1.15f9950ad0057p-2, -0x1.a33a8517c4186p+3,
                -0x1.b49adac6cf5abp+3, 0x1.5ba2aa939a7c8p+7, 0x1.1c350be794167p+9,
                -0x1.907fe486086edp+6, -0x1.20e76d88d8fcbp+12, -0x1.88e80548f2ebep+13,
                -0x1.50da8f345605bp+13, 0x1.7aace1fce4c45p+14, 0x1.4744c8e96f423p+16,
                0x1.4a90d7af0a3adp+16);
}

// P(r) / sqrt(pi) of Hankel's expansion of order 1, where x = 128 / r^2 - 1, on [-1, 1].
inline float hankel_p1(float x) {
  return horner(x, 0x1.212088p-1f, 0x1.09dd46p-11f, -0x1.2de048p-18f, 0x1.2bcc8ep-23f);
}

// P(r) / sqrt(pi) of Hankel's expansion of order 1, where x = 128 / r^2 - 1, on [-1, 1].
inline double hankel_p1(double x) {
  return horner(x, 0x1.212087fc6f6d3p-1, 0x1.09dd53241f491p-11, -0x1.2d5ef567af90ap-18,
                0x1.2948d4752443dp-23, -0x1.1d214fa7b3423p-27, 0x1.a5ebb6fa39e24p-31,
                -0x1.a9455b0191815p-34, 0x1.0e21aff4ad4d8p-36, -0x1.9137231ac9c88p-39,
                0x1.62263a4c68333p-41, -0x1.df9e2fd9cc572p-43, 0x1.026878f0ca56cp-44);
}

// r Q(r) / sqrt(pi) of Hankel's expansion of order 1, where x = 128 / r^2 - 1, on [-1, 1].
inline float hankel_q1(float x) {
  return horner(x, 0x1.b063fap-3f, -0x1.c7a846p-12f, 0x1.15306p-17f);
}

// r Q(r) / sqrt(pi) of Hankel's expansion of order 1, where x = 128 / r^2 - 1, on [-1, 1].
inline double hankel_q1(double x) {
  return horner(x, 0x1.b063fb6754aabp-3, -0x1.c75c6e6eaeecap-12, 0x1.13d179f45b5a6p-17,
                -0x1.91db8a700e255p-22, 0x1.f1d3923a8fc75p-26, -0x1.bb99439b5a904p-29,
                0x1.02140196a8961p-31, -0x1.707cc683a7e39p-34, 0x1.2b6f0913684fdp-36,
                -0x1.140280ccd66a4p-38, 0x1.a738a4817e2dbp-40, -0x1.13f5fd7b0d7e8p-41);
}

// (I1(r) / r^1 - 0.5) / x, where x = r^2, on [0, 64].
inline float i1_tail(float x) {
  return horner(x, 0x1p-4f, 0x1.555552p-9f, 0x1.c71d04p-15f, 0x1.6c0ef2p-21f, 0x1.84beaap-28f,
                0x1.2553aep-35f, 0x1.659396p-43f, 0x1.b4f198p-52f, 0x1.85721ap-59f);
}

// (I1(r) / r^1 - 0.5) / x, where x = r^2, on [0, 64].
inline double i1_tail(double x) {
  return horner(x, 0x1p-4, 0x1.5555555555561p-9, 0x1.c71c71c71c2f4p-15, 0x1.6c16c16c1ee89p-21,
                0x1.845c8a0be7286p-28, 0x1.27e4fb8986bf9p-35, 0x1.522a4257e094ap-43,
                0x1.2c9771cacdeffp-51, 0x1.ab7fd9efa2c3ep-60, 0x1.f1950f757fcd1p-69,
                0x1.e12ba2eb1efdp-78, 0x1.944118f17f605p-87, 0x1.e1950105ff3e9p-97,
                0x1.0839ebe90b055p-105);
}

// I1(r) sqrt(r) / exp(r), where x = 16 / r - 1, on [-1, 1].
inline float i1_far(float x) {
  return horner(x, 0x1.8ebe78p-2f, -0x1.3f7972p-7f, -0x1.cba208p-13f, -0x1.f6fe8p-17f,
                -0x1.0d8424p-19f, -0x1.cfa11p-22f);
}

// I1(r) sqrt(r) / exp(r), where x = 16 / r - 1, on [-1, 1].
inline double i1_far(double x) {
  return horner(
      x, 0x1.8ebe783a8403p-2, -0x1.3f796198ee623p-7, -0x1.cbc54df1e08d9p-13, -0x1.f89c2307f440cp-17,
      -0x1.ec8e11bb91d78p-20, -0x1.76137769d467ep-22, -0x1.ad8b8ba1f36fcp-24,
      -0x1.727da323fdd69p-25, -0x1.91d9ecee57146p-26, -0x1.212826823f16ap-27, 0x1.d5b09fe5cbc67p-28,
      0x1.e057694a70a09p-27, 0x1.810399b0a355ap-28, -0x1.014fb243dc19fp-27, -0x1.e07d344dcc049p-28,
      0x1.b04aa400dfccdp-29, 0x1.4a9b2741ff158p-28, -0x1.3037c4de1cd74p-30, -0x1.3ae1ba9ec5601p-29,
      0x1.3926cffaad7c5p-32, 0x1.799d4a9c87d07p-31, -0x1.4c86719f03c7dp-35, -0x1.a75d0f0bb8a2ap-34);
}

template <class T>
constexpr Pair<T> kJ0Root1 = constant<T>(0x1.33d152e971b4p+1, -0x1.0f539d7da258ep-53);
template <class T>
constexpr Pair<T> kJ0Root2 = constant<T>(0x1.6148f5b2c2e45p+2, 0x1.75054cd60a517p-54);
template <class T>
constexpr Pair<T> kJ0Root3 = constant<T>(0x1.14eb56cccdecap+3, -0x1.51970714c7c25p-52);
template <class T>
constexpr Pair<T> kJ1Root1 = constant<T>(0x1.ea75575af6f09p+1, -0x1.60155a9d1b256p-53);
template <class T>
constexpr Pair<T> kJ1Root2 = constant<T>(0x1.c0ff5f3b4725p+2, -0x1.b226d9d243827p-54);
template <class T>
constexpr Pair<T> kY0Root1 = constant<T>(0x1.c982eb8d417eap-1, 0x1.ea9d270347f83p-56);
template <class T>
constexpr Pair<T> kY0Root2 = constant<T>(0x1.fa9534d98569cp+1, -0x1.f06ae7804384ep-54);
template <class T>
constexpr Pair<T> kY0Root3 = constant<T>(0x1.c581dc4e72103p+2, -0x1.9774a495f56cfp-54);
template <class T>
constexpr Pair<T> kY1Root1 = constant<T>(0x1.193bed4dff243p+1, -0x1.bd1e50d219bfdp-55);
template <class T>
constexpr Pair<T> kY1Root2 = constant<T>(0x1.5b7fe4e87b02ep+2, 0x1.dfe7bac228e8cp-52);
template <class T>
constexpr Pair<T> kY1Root3 = constant<T>(0x1.13127ae6169b4p+3, 0x1.479cc068d9046p-52);
// The bits of 2 / pi, 20 to an entry.
constexpr float kTwoOverPiFloat[] = {0xa2f98, 0x36e4e, 0x44152, 0x9fc27, 0x57d1f, 0x534dd,
                                     0xc0db6, 0x29599, 0x3c439, 0x41fe,  0x5163a};

// The bits of 2 / pi, 48 to an entry.
constexpr double kTwoOverPiDouble[] = {
    0xa2f9836e4e44, 0x1529fc2757d1, 0xf534ddc0db62, 0x95993c439041, 0xfe5163abdebb, 0xc561b7246e3a,
    0x424dd2e00649, 0x2eea09d1921c, 0xfe1deb1cb129, 0xa73ee88235f5, 0x2ebb4484e99c, 0x7026b45f7e41,
    0x3991d6398353, 0x39f49c845f8b, 0xbdf9283b1ff8, 0x97ffde05980f, 0xef2f118b5a0a, 0x6d1f6d367ecf,
    0x27cb09b74f46, 0x3f669e5fea2d, 0x7527bac7ebe5, 0xf17b3d0739f7, 0x8a5292ea6bfb, 0x5fb11f8d5d08,
    0x56033046fc7b, 0x6babf0cfbc20};

}  // namespace math
