// flags: -O0
// The high bits of a wide product of 16-bit numbers keep their sign when they are narrowed again.
// The host is not optimised, since its compiler has the fault that this guards against.
#include "compare.h"

int main() {
  COMPARE(short, 64, out[t.i] = (long long)(in[t.i] & 1 ? 0 : 2) * short(-t.i) >> 20);
  COMPARE(short, 64, out[t.i] = (long long)(in[t.i] & 1 ? 0 : 2) * short(-t.i) >> 32);
  COMPARE(short, 64, out[t.i] = (long long)(in[t.i] & 1 ? 0 : 2) * short(-t.i) >> 16);
  COMPARE(char, 64, out[t.i] = (long long)(in[t.i] & 1 ? 0 : 2) * short(-t.i) >> 28);
  COMPARE(short, 64, out[t.i] = 1 + ((long long)in[t.i] * short(t.n - in[-t.i]) >> 23));
  // A narrowed store by one lane leaves its neighbours alone.
  COMPARE(short, 48, if (t.x == 0) out[t.i] = t.n ^ (signed char)(in[t.i] * 77));
  COMPARE(char, 64, if (t.x < 17) out[t.i] = in[t.i] * t.n >> 3);
  return verdict();
}
