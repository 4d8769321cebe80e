// flags: -lcurand
// Mixes every kind of call on one generator, so that each result depends on what the earlier ones
// drew. Generators on the host and on the device must print the same. With an argument: the host's.
#include <curand.h>

#include <cstdio>
#include <vector>

static bool isOnHost;
static curandGenerator_t generator;

template <class T, class... Shape>
std::vector<T> draw(curandStatus_t (*function)(curandGenerator_t, T*, size_t, Shape...),
                    size_t count, Shape... shape) {
  std::vector<T> values(count);
  T* output = values.data();
  if (!isOnHost) cudaMalloc((void**)&output, count * sizeof(T));
  if (!isOnHost) cudaMemset(output, 0, count * sizeof(T));
  if (int status = function(generator, output, count, shape...)) printf(" status %d", status);
  if (isOnHost) return values;
  cudaMemcpy(values.data(), output, count * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(output);
  return values;
}

template <class T>
void exact(const std::vector<T>& values) {
  unsigned hash = 0;
  for (size_t i = 0; i < values.size() * sizeof(T); i++)
    hash = hash * 31 + ((const unsigned char*)values.data())[i];
  printf(" %08x", hash);
}

template <class T>
void rough(const std::vector<T>& values) {
  printf(" %.3f %.3f %.3f", values[0], values[1], values.back());
}

static void mixture(size_t large) {
  exact(draw(curandGenerate, 3)), exact(draw(curandGenerateUniform, large + 1));
  exact(draw(curandGenerateUniformDouble, 5)), rough(draw(curandGenerateNormal, 6, 1.f, 2.f));
  exact(draw(curandGenerateUniformDouble, large + 2));
  rough(draw(curandGenerateNormalDouble, large, 1., 2.));
  rough(draw(curandGenerateLogNormal, 2 * large, 0.f, 0.5f));
  rough(draw(curandGenerateLogNormalDouble, 2, 0., 0.5));
  draw(curandGeneratePoisson, 7, 20.);
  exact(draw(curandGenerate, large));
  printf("\n");
}

static void quasirandom() {
  printf("%d", curandSetPseudoRandomGeneratorSeed(generator, 1));
  curandSetQuasiRandomGeneratorDimensions(generator, 3);
  exact(draw(curandGenerate, 30)), exact(draw(curandGenerateLongLong, 30));
  exact(draw(curandGenerateUniform, 33)), exact(draw(curandGenerateUniformDouble, 9));
  rough(draw(curandGenerateNormal, 9, 1.f, 2.f)), draw(curandGenerateUniform, 4);
  curandSetQuasiRandomGeneratorDimensions(generator, 20000);
  exact(draw(curandGenerateUniform, 20000));
  curandSetGeneratorOffset(generator, 0xabcdef12);
  exact(draw(curandGenerateUniformDouble, 40000));
  rough(draw(curandGenerateLogNormalDouble, 40000, 0., 0.5));
  printf("\n");
}

int main(int count, char**) {
  isOnHost = count > 1;
  for (curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    (isOnHost ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
    printf("type %d\n", type);
    mixture(300000);
    curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdefull);
    mixture(10);
    curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdefull), mixture(10);
    curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT), mixture(10);
    curandGenerateSeeds(generator), mixture(10);
    curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY);
    for (unsigned long long offset : {1ull, 262146ull, 0x7654321076543213ull})
      curandSetGeneratorOffset(generator, offset), mixture(5000);
    draw(curandGenerateNormal, 3, 0.f, 1.f), draw(curandGenerateLongLong, 2);
    draw(curandGeneratePoisson, 2, 0.);
    printf(" %d", curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
    printf(" %d\n", curandSetQuasiRandomGeneratorDimensions(generator, 2));
    curandDestroyGenerator(generator);
  }
  for (curandRngType_t type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    (isOnHost ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
    quasirandom();
    curandDestroyGenerator(generator);
  }
  curandDirectionVectors32_t* narrow;
  curandDirectionVectors64_t* wide;
  curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  exact(std::vector<unsigned>(narrow[0], narrow[20000]));
  exact(std::vector<unsigned long long>(wide[0], wide[20000]));
  printf(" %d %d\n", curandCreateGeneratorHost(&generator, curandRngType_t(7)),
         curandGenerate(nullptr, nullptr, 0));
}
