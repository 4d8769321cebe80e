// Private arrays that become registers, and loops whose trips are counted ahead.
#include "../vectors/compare.h"

struct Entry {
  float key;
  short low, high;
};

// Trips from a thread's own start, for one limit of each remainder that matters.
template <int step, int... limits>
__host__ __device__ int strided(int start) {
  int sum = 0;
  for (int limit : {limits...}) {
    for (int i = start; i < limit; i += step) sum = (sum * 3 + i) & 0xffff;
    for (unsigned i = start; i <= unsigned(limit); i += step) sum = (sum * 5 + i) & 0xffff;
  }
  return sum;
}

template <int limit>
__host__ __device__ int around(int start) {
  return strided<64, limit>(start) + strided<32, limit>(start % 32 + 1) +
         strided<100, limit>(start / 2 * 3);
}

int main() {
  COMPARE(int, 64, out[t.i] = around<0>(t.x) + around<63>(t.x) + around<64>(t.x));
  COMPARE(int, 64, out[t.i] = around<127>(t.x) + around<128>(t.x) + around<129>(t.x));
  COMPARE(int, 64, out[t.i] = around<193>(t.x) + around<194>(t.x) + around<6400>(t.x));
  COMPARE(int, 64, for (int i = t.x; i < 640 && in[i] % 7; i += 64) out[t.i] += i);

  COMPARE(int, 50, {
    int best[6] = {};
    for (int j = 0; j < (t.n & 31); j++) {
      int value = in[t.i + j], k = 5;
      if (value <= best[5]) continue;
      for (; k > 0 && best[k - 1] < value; k--) best[k] = best[k - 1];
      best[k] = value;
    }
    out[t.i] = best[t.x % 6];
  });
  COMPARE(int, 50, {
    Entry entries[4] = {};
    for (int j = 0; j < (t.n & 15); j++) {
      Entry& one = entries[in[t.i + j] & 3];
      one.key += j, one.low++, one.high -= 2;
    }
    out[t.i] = entries[1].key + 100 * entries[t.x & 3].low + entries[2].high;
  });
  COMPARE(int, 50, {
    int left[3] = {1, 2, 3}, right[2] = {4, 5};
    int* chosen = in[t.i] & 1 ? left + 1 : right;
    chosen[in[t.i] >> 1 & 1] = t.n & 255;
    out[t.i] = left[0] + 2 * left[1] + 3 * left[2] + 5 * right[0] + 7 * right[1];
  });
  COMPARE(int, 50, {
    int stack[5] = {}, *top = stack;
    for (int j = 0; j < (t.n & 15); j++) {
      if (in[t.i + j] % 3 && top < stack + 5)
        *top++ = j;
      else if (top != stack)
        out[t.i] = out[t.i] * 3 + *--top;
    }
  });
  COMPARE(unsigned, 50, {
    unsigned words[2] = {in[t.i], ~in[t.i]};
    unsigned char* bytes = reinterpret_cast<unsigned char*>(words);
    bytes[t.x & 7] = bytes[in[t.i] & 7] + 1;
    out[t.i] = words[0] ^ words[1] * 3;
  });
  COMPARE(int, 50, {
    Entry left[2] = {{1, 2, 3}, {4, 5, 6}}, right[2] = {};
    Entry *from = left + (in[t.i] & 1), *to = t.x > t.y ? right : left;
    to[t.n & 1] = *from;
    out[t.i] = left[0].key + 10 * left[1].low + 100 * right[0].high + 1000 * right[1].key;
  });
  return verdict();
}
