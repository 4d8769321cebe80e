// evaluate BLOCKS IN OUT: IN holds each block's case number, and then each thread's arguments.
#include <cstdio>
#include <cstdlib>

#include "head.h"

#ifdef ON_HOST
#define PLACE
#else
#define PLACE __device__
#endif

using Word = unsigned long long;
const int BLOCK = 16, ARGUMENTS = 4;

template <class T>
PLACE T read(Word word) {
  T value;
  memcpy((void*)&value, &word, sizeof value);
  return value;
}

template <class T>
PLACE Word bitsOf(T value) {
  Word word = 0;
  memcpy(&word, &value, sizeof value);
  return word;
}

PLACE Word evaluate(Word which, const Word* row) {
  switch (which) {
#include "cases.h"
  }
  return 0;
}

#ifndef ON_HOST
__global__ void evaluateAll(const Word* cases, const Word* rows, Word* out) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  out[i] = evaluate(cases[blockIdx.x], rows + ARGUMENTS * i);
}
#endif

int main(int, char** argv) {
  size_t blocks = atoi(argv[1]), count = blocks * BLOCK, words = blocks + ARGUMENTS * count;
  Word *in, *out;
  cudaMallocManaged(&in, words * sizeof(Word));
  cudaMallocManaged(&out, count * sizeof(Word));
  if (fread(in, sizeof(Word), words, fopen(argv[2], "rb")) != words) return 1;
#ifdef ON_HOST
  for (size_t i = 0; i < count; i++) out[i] = evaluate(in[i / BLOCK], in + blocks + ARGUMENTS * i);
#else
  evaluateAll<<<blocks, BLOCK>>>(in, in + blocks, out);
#endif
  if (cudaGetLastError() || cudaDeviceSynchronize()) return 1;
  return fwrite(out, sizeof(Word), count, fopen(argv[3], "wb")) != count;
}
