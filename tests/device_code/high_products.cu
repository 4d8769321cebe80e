// The high half of a product is not itself a product, whatever a loop could hoist.
#include "../vectors/compare.h"

int main() {
  COMPARE(unsigned, 64, {
    unsigned x = in[t.i], a = t.n * 2654435761u, b = t.n | 3;
    for (int left = t.n % 5 + 6; left > 0; left--)
      x = in[unsigned((unsigned long long)x * a >> 32) * b % 1000] + 1;
    out[t.i] = x;
  });
  return verdict();
}
