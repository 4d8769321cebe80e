// Checks what is undefined in C++ but has a value on a GPU: division by zero, the lowest integer
// over -1, oversized shifts, and floats cast to 8 and 16 bits. All operands come from memory.
#include <climits>
#include <cmath>
#include <cstdio>
#include <initializer_list>

template <class T> __global__ void divide(T *at) { at[2] = at[0] / at[1]; }
template <class T> __global__ void remainderOf(T *at) { at[2] = at[0] % at[1]; }
template <class T> __global__ void left(T *at) { at[2] = at[0] << at[1]; }
template <class T> __global__ void right(T *at) { at[2] = at[0] >> at[1]; }
template <class To, class From> __global__ void cast(From x, long long *to) { *to = (To)x; }

static void *memory;

template <class T> static void show(void (*kernel)(T *), T x, T y) {
  T values[3] = {x, y, 0};
  cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
  kernel<<<1, 1>>>((T *)memory);
  cudaMemcpy(values, memory, sizeof values, cudaMemcpyDeviceToHost);
  printf(" %llx", (unsigned long long)values[2] & (~0ull >> (64 - 8 * sizeof(T))));
}

template <class T> static void integers(const char *name) {
  const T lowest = (T)(1ull << (8 * sizeof(T) - 1));
  for (auto kernel : {divide<T>, remainderOf<T>}) {
    printf("%s %s by zero:", name, kernel == divide<T> ? "/" : "%");
    for (T x : {(T)0, (T)1, (T)7, (T)-7, (T)(lowest - 1ull), lowest}) show<T>(kernel, x, 0);
    printf("; lowest by -1:");
    show<T>(kernel, lowest, (T)-1);
    printf("\n");
  }
  for (auto kernel : {left<T>, right<T>}) {
    printf("%s %s:", name, kernel == left<T> ? "<<" : ">>");
    for (long long by : {8ll, 16ll, 31ll, 32ll, 33ll, 63ll, 64ll, 65ll, 256ll, 257ll, -1ll, (1ll << 32) + 1})
      show<T>(kernel, (T)(lowest | 5), (T)by);
    printf("\n");
  }
}

template <class To, class From> static void casts(const char *name) {
  printf("%s:", name);
  for (double x : {-1.5, 127.9, 128.0, 200.0, 256.0, 300.0, -129.0, -300.0, 40000.0, 70000.0, -40000.0,
                   3e9, 5e9, -3e9, 1e30, (double)INFINITY, -(double)INFINITY, (double)NAN}) {
    long long result;
    cast<To, From><<<1, 1>>>((From)x, (long long *)memory);
    cudaMemcpy(&result, memory, sizeof result, cudaMemcpyDeviceToHost);
    printf(" %lld", result);
  }
  printf("\n");
}

#define INTEGERS(T) integers<T>(#T)
#define CASTS(To) casts<To, float>("float to " #To), casts<To, double>("double to " #To)

int main() {
  cudaMalloc(&memory, 64);
  INTEGERS(signed char), INTEGERS(unsigned char), INTEGERS(short), INTEGERS(unsigned short);
  INTEGERS(int), INTEGERS(unsigned), INTEGERS(long long), INTEGERS(unsigned long long);
  CASTS(signed char), CASTS(unsigned char), CASTS(short), CASTS(unsigned short);
  CASTS(int), CASTS(unsigned), CASTS(long long), CASTS(unsigned long long);
}
