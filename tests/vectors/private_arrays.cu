// Each lane has its own arrays, however they are laid out.
#include "compare.h"

struct Mixed {
  char tag;
  short count;
  double weight;
};

__host__ __device__ int sumDown(const int* values, int count) {
  return count ? sumDown(values, count - 1) * 3 % 1009 + values[count - 1] : 0;
}

void arrays(dim3 block) {
  COMPARE(int, block, {
    int counts[40] = {};
    for (int k = 0; k < 50 + t.n % 7; k++) counts[in[t.i + k] % 40] += k;
    out[t.i] = counts[t.i % 40] + counts[(t.n % 20 + 20)];
  });
  COMPARE(double, block, {
    Mixed items[9];
    for (int k = 0; k < 9; k++) items[k] = {char(k + t.i), short(t.i * k), in[t.i + k]};
    items[t.i % 9] = items[t.n % 4 + 4];
    Mixed& item = items[int(in[t.i]) % 9];
    out[t.i] = item.tag + item.count + item.weight;
  });
  COMPARE(int, block, {
    int left[24], right[24];
    int *from = left, *to = right;
    for (int k = 0; k < 24; k++) left[k] = in[t.i + k];
    for (int pass = 0; pass < t.i % 4; pass++) {
      for (int* at = from; at != from + 24; at++) to[(at - from + t.n % 5 + 5) % 24] = *at + pass;
      int* other = from;
      from = to, to = other;
    }
    out[t.i] = from[t.i % 24];
  });
  COMPARE(int, block, {
    int own[4] = {t.i, t.x, t.y, t.n % 100};
    const int* either = t.i % 3 ? own : in;
    out[t.i] = either[t.rank % 4] + sumDown(own, t.i % 5);
  });
  COMPARE(int, block, {
    int words[70], copy[70] = {};
    for (int k = 0; k < 70; k++) words[k] = in[k - t.i] * 65539;
    memcpy(copy, words + 1, t.i % 200);
    out[t.i] = ((unsigned char*)copy)[t.rank % 280] + copy[t.i % 70];
  });
}

int main() {
  for (dim3 block : {dim3(96), dim3(5, 7)}) arrays(block);
  return verdict();
}
