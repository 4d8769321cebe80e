// The three libraries under HIP's names, and the moments of the distributions whose values are not
// cuRAND's own.
#include <hipfft/hipfft.h>
#include <hiprand/hiprand_kernel.h>
#include <hipsparse/hipsparse.h>

#include <cassert>
#include <cstdio>

const int N = 20000;

__global__ void poisson(unsigned* drawn, unsigned* lookedUp, double mean,
                        hiprandDiscreteDistribution_t table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  hiprandStatePhilox4_32_10_t state;
  hiprand_init(3, i, 0, &state);
  drawn[i] = hiprand_poisson(&state, mean), lookedUp[i] = hiprand_discrete(&state, table);
}

// Each moment must be within five standard errors.
static void expectPoisson(const unsigned* values, double mean) {
  double first = 0, second = 0;
  for (int i = 0; i < N; i++) first += values[i] - mean, second += pow(values[i] - mean, 2);
  assert(fabs(first / N) < 5 * sqrt(mean / N));
  assert(fabs(second / N - mean) < 5 * sqrt((mean + 2 * mean * mean) / N));
}

int main() {
  unsigned* counts;
  hipMallocManaged(&counts, 3 * N * sizeof *counts);
  hiprandGenerator_t generator;
  assert(hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_MTGP32) ==
         HIPRAND_STATUS_TYPE_ERROR);
  hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_XORWOW);
  for (double mean : {0.01, 3.0, 64.0, 900.0, 400000.0}) {
    hiprandDiscreteDistribution_t table;
    assert(hiprandCreatePoissonDistribution(mean, &table) == HIPRAND_STATUS_SUCCESS);
    poisson<<<N / 100, 100>>>(counts, counts + N, mean, table);
    hiprandGeneratePoisson(generator, counts + 2 * N, N, mean);
    hipDeviceSynchronize();
    for (int i = 0; i < 3; i++) expectPoisson(counts + i * N, mean);
    hiprandDestroyDistribution(table);
  }
  hiprandDestroyGenerator(generator);
  assert(hiprandGenerate(generator, counts, 1) == HIPRAND_STATUS_NOT_INITIALIZED);

  auto z = reinterpret_cast<hipfftComplex*>(counts);
  z[0] = {1, 2}, z[1] = {3, 5};
  hipfftHandle plan;
  hipfftPlan1d(&plan, 2, HIPFFT_C2C, 1);
  assert(hipfftExecC2C(plan, z, z, HIPFFT_BACKWARD) == HIPFFT_SUCCESS);

  hipsparseHandle_t handle;
  hipsparseCreate(&handle);
  hipsparseConstDnVecDescr_t from;
  hipsparseSpVecDescr_t to;
  counts[100] = 1;
  hipsparseCreateConstDnVec(&from, 2, z, HIP_C_32F);
  hipsparseCreateSpVec(&to, 2, 1, counts + 100, z + 2, HIPSPARSE_INDEX_32I,
                       HIPSPARSE_INDEX_BASE_ZERO, HIP_C_32F);
  assert(hipsparseGather(handle, from, to) == HIPSPARSE_STATUS_SUCCESS);
  hipDeviceSynchronize();
  assert(z[2].x == -2 && z[2].y == -3);
  puts("done");
}
