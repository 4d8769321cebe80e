// Indices that look consecutive, and are not in every row.
#include "compare.h"

#define READ(T, index) COMPARE(T, block, out[t.i] = in[index])

void indices(dim3 block) {
  READ(int, (unsigned char)(t.i + t.n % 1000));
  READ(int, (signed char)(t.i + t.n % 1000));
  READ(short, (short)(t.i * 64 + 32000) / 4);
  READ(int, (t.i - 150) / t.n + 40 * ((t.i - 150) % (t.n % 300)));
  READ(float, unsigned(t.i - 5) % unsigned(t.n % 997 + 997));
  READ(float, (t.i + t.n % 50) >> 6);
  READ(double, (t.i + t.n % 50) & 255);
  READ(float, min(max(t.i - 9, 0), t.n % 1000));
  READ(float, t.i == 0 ? t.n % 1000 : t.i - 1);
  READ(char, (t.i ^ 64) + (t.i | 3) - (t.i & ~15) + ~t.rank);
  READ(long long, -2 * t.i);
  READ(float, 3 * t.i + t.y);
  READ(short, 33 * t.x + t.y);
  READ(int, t.y * (t.n % 40));
  READ(int, (unsigned(t.n) + t.i >= 2147483648u) + (long long)int(unsigned(t.n) + t.i) / (1 << 20));
  COMPARE(int, block, if (t.i > 0) out[unsigned(t.i) - 1] = in[size_t(t.i - 1u)]);
  COMPARE(float, block, if (t.i % 5) out[-3 * t.i] = in[4 * t.i]);
  COMPARE(char, block, if (t.i < t.n) out[2 * t.i] = in[-t.i]);
  COMPARE(int, block, if (t.y == 1) out[t.i] = in[(t.y - 1) * (1ll << 40) + t.z]);
  COMPARE(int, block, if (t.y) out[t.i] = in[t.n % 1000 / t.y] + t.i / t.y + t.i % (t.x + 1));
  COMPARE(long long, block, if (t.x) out[t.i] = (in[t.i] << 30) / t.x + in[t.i] % 1000003);
  COMPARE(int, block, {
    const int* from = in + t.i;
    for (int left = t.n % 9 + t.x % 3; left > 0; left--) out[t.i] += *from, from += t.n % 11;
    out[t.i] += *from;
  });
}

int main() {
  for (dim3 block : {dim3(128), dim3(16, 6, 2), dim3(11, 5)}) indices(block);
  return verdict();
}
