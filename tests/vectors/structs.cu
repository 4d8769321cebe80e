// Neighbouring accesses of one thread, which the vectoriser may merge but must not reorder.
#include "compare.h"

struct Mixed {
  unsigned char a, b;
  short c;
  int d;
  long long e;
};

template <class T, class From>
__host__ __device__ T& as(From* pointer, int index) {
  return ((T*)pointer)[index];
}

void runs(dim3 block) {
  COMPARE(int, block, {
    int4 v = as<int4>(in, t.i);
    if (t.i < t.n) as<int4>(out, t.i) = {v.w, v.x + 1, v.z, v.y};
  });
  COMPARE(int, block, {
    int4 v = as<int4>(in, in[t.i] % 999);
    out[t.i] = v.x + 2 * v.y + 3 * v.z;
  });
  COMPARE(float, block, for (int k = 0; k < 11; k++) out[11 * t.i + k] = t.i + k);
  COMPARE(float, block, if (t.x % 3) for (int k = 0; k < 7; k++) out[t.i] += in[9 * t.i - k] * k);
  COMPARE(double, block, {
    double x = in[-2 * t.i], y = in[1 - 2 * t.i];
    out[40 * t.i] = y, out[40 * t.i + 1] = x;
  });
  COMPARE(char, block, {
    char4 v = as<char4>(in, t.i + t.n % 5);
    as<char4>(out, t.i) = {v.y, v.z, v.w, char(v.x ^ v.w)};
  });
  COMPARE(long long, block, {
    Mixed m = as<Mixed>(in, t.i);
    as<Mixed>(out, t.i) = {m.b, m.a, short(m.e), m.c + m.d, m.e - m.a};
  });
  COMPARE(int, block, {
    int *own = out + 8 * t.i, *same = own + t.n % 2;
    own[0] = in[t.i], same[1] = 5, own[1] += own[2], own[2] = same[0], own[3] = own[1] + same[2];
  });
  COMPARE(int, block, {
    short* own = (short*)(out + 4 * t.i);
    own[0] = t.i;
    int later = own[2];
    own[1] = 9;
    out[4 * t.i + 2] = later + ((char*)own)[0] + ((char*)own)[1];
  });
}

int main() {
  for (dim3 block : {dim3(128), dim3(11, 5)}) runs(block);
  return verdict();
}
