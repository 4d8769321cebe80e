// Prints what all of this machine's cores can do in a second: bytes read, and multiply-adds.
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

using Floats = float __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
constexpr int kLanes = sizeof(Floats) / sizeof(float), kChains = 12, kSteps = 1 << 20, kStreams = 4;
constexpr size_t kStreamBytes = 64 << 20, kLength = kStreamBytes / sizeof(Floats);
volatile float unknown = 0.5f;

template <class Work>
double bestSeconds(Work work) {
  double best = 1e9;
  for (int round = 0; round < 30; round++) {
    auto start = std::chrono::steady_clock::now();
#pragma omp parallel
    {
      Floats result = work();
      for (int lane = 0; lane < kLanes; lane++) unknown = unknown + 0 * result[lane];
    }
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
  }
  return best;
}

int main() {
  auto* memory = static_cast<Floats*>(aligned_alloc(2 << 20, kStreams * kStreamBytes));
  std::fill_n(memory, kStreams * kLength, Floats{} + unknown);
  double reading = bestSeconds([&] {
    Floats sum = {};
#pragma omp for
    for (size_t i = 0; i < kLength; i++)
      sum +=
          (memory[i] + memory[kLength + i]) + (memory[2 * kLength + i] + memory[3 * kLength + i]);
    return sum;
  });
  double computing = bestSeconds([] {
    Floats chains[kChains], factor = Floats{} + unknown, sum = {};
    for (Floats& each : chains) each = Floats{} + unknown;
    for (int step = 0; step < kSteps; step++)
#pragma GCC unroll 12
      for (Floats& each : chains) each = each * factor + factor;
    for (Floats each : chains) sum += each;
    return sum;
  });
  std::printf("%g %g\n", kStreams * kStreamBytes / reading,
              1.0 * omp_get_max_threads() * kSteps * kChains * kLanes / computing);
}
