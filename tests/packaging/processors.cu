// What differs between processors: operations that some lack, faults, char and rounding modes.
// The host computes each expected value, and the program prints "ok".
#include <cfenv>
#include <cstdio>
#include <cstring>

struct Inputs {
  unsigned __int128 wide, divisor;
  double real;
  unsigned long long bits;
  unsigned short half;
  int exponent;
  char letter;
};

struct Outputs {
  unsigned __int128 quotient, remainder, product, fromReal;
  __int128 fromFloat;
  double toReal, fused, power, third;
  float widened, rounded;
  int ones, zeros, letter;
  unsigned short narrowed, brain;
};

__global__ void compute(Inputs in, Outputs* out) {
  out->quotient = in.wide / in.divisor;
  out->remainder = in.wide % in.divisor;
  out->product = in.wide * in.divisor << in.exponent;
  out->fromReal = (unsigned __int128)(in.real * 0x1p80);
  out->fromFloat = (float)in.real * -0x1p70f;
  out->toReal = (double)in.wide;
  out->fused = __builtin_fma(in.real, in.real, -2.25);
  out->power = __builtin_powi(in.real, in.exponent);
  out->third = 1 / (2 * in.real);
  out->widened = __builtin_bit_cast(_Float16, in.half);
  out->rounded = __builtin_floorf(in.real);
  out->ones = __popcll(in.bits);
  out->zeros = __clzll(in.bits);
  out->letter = in.letter;
  out->narrowed = __builtin_bit_cast(unsigned short, (_Float16)(in.real + 0x1p-11 + 0x1p-40));
  out->brain = __builtin_bit_cast(unsigned short, (__bf16)(float)(in.real + 0x3p-8));
}

__global__ void fault(int* nowhere) {
  __syncthreads();
  nowhere[threadIdx.x] = 1;
}

#define CHECK(condition) \
  if (!(condition)) return puts("wrong: " #condition), 1

int main() {
  Inputs in = {(unsigned __int128)0x123456789abcdef << 60 | 77, 0xfedcba987654321, 1.5,
               0x00f0000000000101, 0x8001, 5, char(200)};
  Outputs* out;
  CHECK(cudaMallocManaged(&out, sizeof *out) == cudaSuccess);
  double toReal = in.wide;
  fesetround(FE_UPWARD);
  compute<<<1, 1>>>(in, out);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(fegetround() == FE_UPWARD);
  fesetround(FE_TONEAREST);
  CHECK(out->quotient == in.wide / in.divisor && out->remainder == in.wide % in.divisor);
  CHECK(out->product == in.wide * in.divisor << 5);
  CHECK(out->fromReal == (unsigned __int128)3 << 79 && out->toReal == toReal);
  CHECK(out->fromFloat == -((__int128)3 << 69));
  CHECK(out->fused == 0 && out->power == 7.59375 && out->third == 0x1.5555555555555p-2);
  CHECK(out->widened == -0x1p-24f && out->rounded == 1);
  CHECK(out->ones == 6 && out->zeros == 8 && out->letter == in.letter);
  CHECK(out->narrowed == 0x3e01 && out->brain == 0x3fc2);
  fault<<<2, 40>>>(nullptr);
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  puts("ok");
}
