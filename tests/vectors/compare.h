// Runs one piece of code for each thread, on the device and on the host, and compares the memory.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kCells = 1 << 15;

struct Thread {
  int x, y, z, rank, i;  // i counts through the whole grid.
  int n;                 // A number that the compiler cannot know.
};

template <class T, class Work>
__global__ void each(Work work, const T* in, T* out, int n) {
  int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int i = blockIdx.x * (blockDim.x * blockDim.y * blockDim.z) + rank;
  work(Thread{int(threadIdx.x), int(threadIdx.y), int(threadIdx.z), rank, i, n}, in, out);
}

inline int failures, comparisons;

// Both pointers lead to the middle of their arrays.
template <class T, class Work>
void compare(int line, dim3 block, Work work) {
  static T *in, *out;
  if (!in) cudaMallocManaged(&in, kCells * sizeof(T)), cudaMallocManaged(&out, kCells * sizeof(T));
  for (int i = 0; i < kCells; i++) in[i] = T(i * 7919 % 10007);
  for (int n : {3, 100, 256, -70, 2147483600}) {
    std::vector<T> expected(kCells);
    std::fill(out, out + kCells, T());
    int threads = block.x * block.y * block.z;
    for (int i = 0; i < 3 * threads; i++) {
      int rank = i % threads, x = rank % block.x, y = rank / block.x % block.y;
      Thread thread = {x, y, int(rank / block.x / block.y), rank, i, n};
      work(thread, in + kCells / 2, expected.data() + kCells / 2);
    }
    each<<<3, block>>>(work, in + kCells / 2, out + kCells / 2, n);
    comparisons++;
    if (cudaDeviceSynchronize() || !std::equal(expected.begin(), expected.end(), out))
      failures++, printf("line %d, n = %d, block %ux%ux%u\n", line, n, block.x, block.y, block.z);
  }
}

// Statements over t, in and out.
#define COMPARE(T, block, ...) \
  compare<T>(__LINE__, block, [] __host__ __device__(Thread t, const T* in, T* out) { __VA_ARGS__; })

inline int verdict() { return puts(comparisons && !failures ? "ok" : "failed") < 0; }
