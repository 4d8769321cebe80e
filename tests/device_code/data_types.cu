// Unions, bit-fields, wide and packed types, and every kind of kernel argument.
#include <limits.h>

#include "device_check.h"

union Pun {
  float real;
  unsigned bits;
  unsigned char bytes[4];
  short halves[2];
};
struct Fields {
  unsigned low : 3;
  int middle : 13;
  bool flag : 1;
  unsigned long long wide : 41;
};
struct __attribute__((packed)) Packed {
  char tag;
  double value;
  short tail;
};
struct Odd {
  char letters[3];
};

__global__ void layouts(Fields* fields, Packed* packed, Odd* odd, bool* flags) {
  int t = threadIdx.x;
  Pun pun{1.0f};
  pun.bytes[t % 2] = t;
  CHECK(pun.bits == 0x3f800000u + (t << t % 2 * 8) && pun.halves[1] == 0x3f80);
  Fields own = fields[t];
  CHECK(own.low == t % 8 && own.middle == -t && own.flag == (t > 9) && own.wide >> 33 == t);
  fields[t].middle -= 4000;
  fields[t].low++;
  packed[t].value += packed[t].tag + packed[t].tail;
  odd[t] = Odd{{char(t), 'x', char(-t)}};
  flags[t] = t % 3;
  unsigned char bytes[12] = {};
  memcpy(bytes + t % 5, &packed[t].value, 8);
  double back;
  memcpy(&back, bytes + t % 5, 8);
  CHECK(back == 3 * t + 0.5);
}

__host__ __device__ unsigned __int128 churn(__int128 seed, int t) {
  unsigned __int128 x = seed * (t + 1) + ((unsigned __int128)t << 100);
  x ^= x >> (t + 20);
  x += x / (t + 3) + x % ((unsigned __int128)1 << 70 | t) + (__int128)x / -7;
  return x + (__int128)(1e25 * t) + (unsigned long long)((double)x / 1e30) + ((__int128)x < 0);
}
__global__ void wide(char, __int128 seed, unsigned __int128* out) {
  out[threadIdx.x] = churn(seed, threadIdx.x);
}

struct Empty {};
struct alignas(64) Aligned {
  int value;
};
struct Large {
  int at[900];
};
enum Small : char { kSmall = -3 };

__global__ void arguments(bool yes, Empty, char letter, bool no, short small, Odd odd, double real,
                          Empty, unsigned char byte, Aligned aligned, float3 triple, Small choice,
                          Large large, decltype(nullptr), double2 pair, Pun pun) {
  int t = threadIdx.x;
  CHECK(yes && !no && letter == 'q' && small == -300 && byte == 250 && real == 0.1);
  CHECK(odd.letters[t % 3] == 'a' + t % 3 && aligned.value == 64 && triple.z == 3);
  CHECK(choice == kSmall && pair.y == 2 && pun.real == 1.5f && large.at[t * 9] == t * 9);
  // Each thread has its own copy of an argument.
  large.at[t % 4] += t;
  small += t;
  __syncthreads();
  CHECK(large.at[0] + large.at[1] + large.at[2] + large.at[3] == 6 + t && small == t - 300);
}

// These are undefined in C++, but a GPU goes on, and so do programs that discard the result.
__global__ void division(int zero, int lowest, long long* sink) {
  int t = threadIdx.x, divisor = t % 3 - 1;
  long long wide = LLONG_MIN + zero;
  sink[t] = t / zero ^ 7 % zero ^ lowest / divisor ^ lowest % divisor ^ wide / divisor ^
            wide % zero ^ 5u / unsigned(divisor) ^ (long long)((__int128)t / zero);
  CHECK(divisor == 0 || (t + 9) / divisor == (t + 9) * divisor);
  CHECK(1.0f / zero > 3e38f && 0.0 / zero != 0.0 / zero);
}

__global__ void anyByteIsTrue(const bool* flags) {
  bool flag = flags[threadIdx.x];
  CHECK(flag + flag == (threadIdx.x ? 2 : 0) && !flag == !threadIdx.x);
}

int main() {
  auto bytes = zeroed<unsigned char>(256);
  for (int i = 0; i < 256; i++) bytes[i] = i;
  RUN(anyByteIsTrue<<<1, 256>>>((bool*)bytes));

  const int n = 50;
  auto fields = zeroed<Fields>(n);
  auto packed = zeroed<Packed>(n);
  auto odd = zeroed<Odd>(n + 1);
  auto flags = zeroed<bool>(n);
  for (int t = 0; t < n; t++) {
    fields[t] = {unsigned(t % 8), -t, t > 9, (unsigned long long)t << 33};
    packed[t] = {char(t), t + 0.5, short(t)};
  }
  RUN(layouts<<<1, n>>>(fields, packed, odd, flags));
  auto out = zeroed<unsigned __int128>(n);
  __int128 seed = (__int128)0x123456789abcdef << 40 | 99;
  wide<<<1, n>>>('a', seed, out);
  OK(cudaDeviceSynchronize());
  for (int t = 0; t < n; t++) {
    TRUE(fields[t].low == (t + 1) % 8 && fields[t].middle == -t - 4000 &&
         fields[t].wide >> 33 == t);
    TRUE(packed[t].tag == t && packed[t].value == 3 * t + 0.5 && packed[t].tail == t);
    TRUE(odd[t].letters[0] == t && odd[t].letters[2] == char(-t));
    EQ(*(char*)&flags[t], t % 3 != 0);
    TRUE(out[t] == churn(seed, t));
  }
  EQ(odd[n].letters[0], 0);

  Large large;
  for (int i = 0; i < 900; i++) large.at[i] = i;
  RUN(arguments<<<2, 100>>>(true, {}, 'q', false, -300, {{'a', 'b', 'c'}}, 0.1, {}, 250, {64},
                            {1, 2, 3}, kSmall, large, nullptr, {1, 2}, {1.5f}));
  RUN(division<<<1, 40>>>(0, INT_MIN, zeroed<long long>(40)));
  return finish();
}
