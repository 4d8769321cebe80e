// Checks cuRAND's device API: seeding, every kind of skip, and the distributions with the number
// of draws that each takes.
#include <curand_kernel.h>

#include <cstdio>

typedef unsigned long long Bits64;

struct Record {
  unsigned hash, count;
  double reals[40];

  __device__ void exact(unsigned bits) { hash = hash * 31 + bits; }
  __device__ void exact(Bits64 bits) { exact(unsigned(bits)), exact(unsigned(bits >> 32)); }
  __device__ void exact(float x) { exact(unsigned(x * 4294967040.0)); }
  __device__ void exact(double x) { exact(Bits64(x * 9007199254740992.0)); }
  // A GPU's sine of a float is approximate.
  __device__ void rough(double x) { reals[count++] = x; }
};

template <class State>
__device__ void distributions(State* s, Record* r) {
  r->exact(curand_uniform(s)), r->exact(curand_uniform_double(s));
  r->rough(curand_normal(s)), r->rough(curand_log_normal(s, 0.5f, 0.25f));
  r->rough(curand_log_normal(s, 0.5f, 0.25f)), r->rough(curand_normal(s));
  r->rough(curand_normal_double(s)), r->rough(curand_normal(s)), r->rough(curand_normal_double(s));
  r->rough(curand_log_normal_double(s, 0.5, 0.25)), r->exact(curand(s));
}

template <class State>
__device__ void extras(State*, Record*) {}

__device__ void extras(curandStateMRG32k3a* s, Record* r) {
  skipahead_subsequence(77, s), r->exact(curand(s));
}

__device__ void extras(curandStatePhilox4_32_10* s, Record* r) {
  for (int i = 0; i < 4; i++) {
    uint4 b = curand4(s);
    r->exact(b.x), r->exact(b.y), r->exact(b.z), r->exact(b.w), r->exact(curand(s));
  }
  r->exact(curand_uniform4(s).z), r->exact(curand_uniform2_double(s).y);
  r->exact(curand_uniform4_double(s).w), r->rough(curand_normal4(s).z);
  r->rough(curand_normal4_double(s).w), r->rough(curand_log_normal4(s, 0.5f, 0.25f).w);
  r->rough(curand_log_normal4_double(s, 0.5, 0.25).z), r->exact(curand(s));
}

template <class State>
__global__ void pseudo(Record* r) {
  const Bits64 numbers[] = {0, 1, 1234, 0x1555555557ull, ~0ull};
  State s;
  for (int i = 0; i < 125; i++) {
    curand_init(numbers[i % 5], numbers[i / 5 % 5], numbers[i / 25], &s);
    r->exact(curand(&s));
    skipahead(numbers[i % 5], &s), r->exact(curand(&s));
    skipahead_sequence(numbers[i / 25] % 5000, &s), r->exact(curand(&s));
  }
  distributions(&s, r);
  r->rough(curand_normal2(&s).y), r->rough(curand_normal2_double(&s).x);
  r->rough(curand_log_normal2(&s, 1, 0.5f).x), r->rough(curand_log_normal2_double(&s, 1, 0.5).y);
  extras(&s, r);
  r->rough(curand_poisson(&s, 0.5)), r->rough(curand_poisson(&s, 40));
  r->rough(curand_poisson(&s, 5000)), r->exact(curand(&s));
}

template <class Plain, class Scrambled, class Word>
__global__ void sobol(Record* r) {
  Word directions[8 * sizeof(Word)], column = ~(~Word(0) >> 1);
  for (Word& each : directions) each = column, column ^= column >> 1;
  Plain plain;
  Scrambled scrambled;
  curand_init(directions, 5, &plain),
      curand_init(directions, Word(0x9e3779b97f4a7c15), 9, &scrambled);
  for (int i = 0; i < 70; i++) r->exact(curand(&plain)), r->exact(curand(&scrambled));
  skipahead(Word(123456789), &plain), skipahead(Word(1000), &scrambled);
  distributions(&plain, r), distributions(&scrambled, r);
}

static void show(const char* name, size_t stateBytes, void (*kernel)(Record*)) {
  Record record = {}, *device;
  cudaMalloc(&device, sizeof record);
  cudaMemset(device, 0, sizeof record);
  kernel<<<1, 1>>>(device);
  cudaMemcpy(&record, device, sizeof record, cudaMemcpyDeviceToHost);
  cudaFree(device);
  printf("%s: %zu bytes, hash %08x\n", name, stateBytes, record.hash);
  for (unsigned i = 0; i < record.count; i++) printf(" %.3f", record.reals[i]);
  printf("\n");
}

int main() {
  show("XORWOW", sizeof(curandState), pseudo<curandState>);
  show("Philox", sizeof(curandStatePhilox4_32_10_t), pseudo<curandStatePhilox4_32_10_t>);
  show("MRG32k3a", sizeof(curandStateMRG32k3a_t), pseudo<curandStateMRG32k3a_t>);
  show("Sobol32", sizeof(curandStateSobol32_t),
       sobol<curandStateSobol32_t, curandStateScrambledSobol32_t, unsigned>);
  show("Sobol64", sizeof(curandStateSobol64_t),
       sobol<curandStateSobol64_t, curandStateScrambledSobol64_t, Bits64>);
}
