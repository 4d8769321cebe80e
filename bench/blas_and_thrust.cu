// Times cuBLAS and Thrust on the CPU, each beside its peer, in turns. Arguments: OpenBLAS's file,
// the order of the matrices and the length of the arrays. Each line: name, peer, both best times.
#include <cublas_v2.h>
#include <dlfcn.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

using Work = std::function<void()>;

static double secondsOf(const Work& prepare, const Work& work) {
  prepare();
  auto start = std::chrono::steady_clock::now();
  work();
  if (cudaDeviceSynchronize()) exit(EXIT_FAILURE);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// `share` is how much of the peer's work ours does.
static void race(
    const char* name, const char* peerName, int rounds, double share, Work ours, Work peer,
    Work prepare = [] {}) {
  double best = 1e9, peersBest = 1e9;
  for (int round = 0; round < rounds; round++) {
    peersBest = std::min(peersBest, secondsOf(prepare, peer));
    best = std::min(best, secondsOf(prepare, ours));
  }
  printf("%s\t%s\t%g\t%g\n", name, peerName, best, peersBest * share);
}

static void expect(bool isRight, const char* name) {
  if (!isRight) fprintf(stderr, "%s is wrong\n", name), exit(EXIT_FAILURE);
}

template <class T>
static T* managed(size_t count) {
  T* start;
  expect(!cudaMallocManaged(&start, count * sizeof(T)), "the size");
  return start;
}

template <class T, class Gemm>
static void gemm(const char* name, Gemm ours, void* theirs, int n) {
  const int columnMajor = 102, plain = 111;
  size_t size = size_t(n) * n;
  T *a = managed<T>(size), *c = managed<T>(size), *expected = managed<T>(size), one = 1, zero = 0;
  for (size_t i = 0; i < size; i++) a[i] = i % 7;
  auto direct = (void (*)(int, int, int, int, int, int, T, T*, int, T*, int, T, T*, int))theirs;
  cublasHandle_t handle;
  cublasCreate(&handle);
  race(
      name, "OpenBLAS, called directly", 15, 1,
      [&] { ours(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, c, n); },
      [&] { direct(columnMajor, plain, plain, n, n, n, 1, a, n, a, n, 0, expected, n); });
  expect(std::equal(c, c + size, expected), name);
  cublasDestroy(handle), cudaFree(a), cudaFree(c), cudaFree(expected);
}

__global__ void triad(unsigned* a, const unsigned* b, const unsigned* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + 3 * c[i];
}

static void algorithms(int n) {
  unsigned *in = managed<unsigned>(n), *out = managed<unsigned>(n), *spare = managed<unsigned>(n),
           sum;
  std::generate_n(in, n, std::mt19937());
  std::vector<unsigned> expected(n);
  Work moveThreeArrays = [&] { triad<<<(n + 255) / 256, 256>>>(spare, in, out, n); };
  const char* peer = "as many bytes of triad";

  race(
      "thrust::inclusive_scan", peer, 15, 2 / 3.,
      [&] { thrust::inclusive_scan(thrust::device, in, in + n, out); }, moveThreeArrays);
  std::partial_sum(in, in + n, expected.begin());
  expect(std::equal(out, out + n, expected.begin()), "the scan");
  race(
      "thrust::reduce", peer, 15, 1 / 3., [&] { sum = thrust::reduce(thrust::device, in, in + n); },
      moveThreeArrays);
  expect(sum == expected.back(), "the sum");
  race(
      "thrust::sort", "std::sort", 3, 1, [&] { thrust::sort(thrust::device, out, out + n); },
      [&] { std::sort(out, out + n), std::copy_n(out, n, expected.begin()); },
      [&] { std::copy_n(in, n, out); });
  expect(std::equal(out, out + n, expected.begin()), "the sort");
}

int main(int, char** arguments) {
  void* openblas = dlopen(arguments[1], RTLD_NOW);
  expect(openblas, arguments[1]);
  algorithms(atoi(arguments[3]));
  gemm<float>("cublasSgemm", cublasSgemm, dlsym(openblas, "scipy_cblas_sgemm"), atoi(arguments[2]));
  gemm<double>("cublasDgemm", cublasDgemm, dlsym(openblas, "scipy_cblas_dgemm"),
               atoi(arguments[2]));
}
