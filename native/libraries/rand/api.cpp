// The functions of <curand.h>.
#pragma GCC visibility push(default)
#include <curand.h>
#pragma GCC visibility pop

#include <anywarp/rand/distributions.h>

#include <optional>
#include <utility>

#include "base/entry.h"
#include "rand/generator.h"

using namespace anywarp::library;
using namespace anywarp::rand;

namespace {

struct OpenGenerator : Generator {
  std::optional<PoissonTable> poisson = {};
  DeviceArray poissonBounds = {};
};

struct DeviceTable {
  DeviceArray bounds, header;
};

// Kernels read these through their handles, which are thus device addresses.
std::mutex tablesMutex;
auto& tables = *new std::map<curandDiscreteDistribution_t, DeviceTable>;

void require(bool holds, curandStatus_t otherwise) {
  if (!holds) throw otherwise;
}

// `refused` is the status for what we cannot do.
template <class Body>
curandStatus_t guarded(Body body, curandStatus_t refused = CURAND_STATUS_TYPE_ERROR) {
  try {
    body();
    return CURAND_STATUS_SUCCESS;
  } catch (curandStatus_t status) {
    return status;
  } catch (const BadHandle&) {
    return CURAND_STATUS_NOT_INITIALIZED;
  } catch (...) {
    cudaError_t code = codeOfCurrentException();
    if (code == cudaErrorNotSupported) return refused;
    return code == cudaErrorMemoryAllocation ? CURAND_STATUS_ALLOCATION_FAILED
                                             : CURAND_STATUS_LAUNCH_FAILURE;
  }
}

template <class Body>
curandStatus_t with(curandGenerator_t handle, Body body,
                    curandStatus_t refused = CURAND_STATUS_TYPE_ERROR) {
  return guarded([&] { body(*Handles<OpenGenerator>::find(handle)); }, refused);
}

curandStatus_t create(curandGenerator_t* handle, curandRngType_t type, bool isOnHost) {
  return guarded([&] {
    require(handle, CURAND_STATUS_INITIALIZATION_FAILED);
    switch (type) {
      case CURAND_RNG_PSEUDO_DEFAULT:
      case CURAND_RNG_PSEUDO_XORWOW:
      case CURAND_RNG_PSEUDO_MRG32K3A:
      case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        break;
      case CURAND_RNG_PSEUDO_MTGP32:
        refuse("the generator CURAND_RNG_PSEUDO_MTGP32");
      case CURAND_RNG_PSEUDO_MT19937:
        refuse("the generator CURAND_RNG_PSEUDO_MT19937");
      case CURAND_RNG_QUASI_DEFAULT:
      case CURAND_RNG_QUASI_SOBOL32:
      case CURAND_RNG_QUASI_SOBOL64:
        directionVectors(true);
        break;
      case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
      case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
        refuse("the generator CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 or 64");
      default:
        throw CURAND_STATUS_TYPE_ERROR;
    }
    *handle = static_cast<curandGenerator_t>(Handles<OpenGenerator>::add());
    *Handles<OpenGenerator>::find(*handle) = {{type, isOnHost}};
  });
}

template <class T>
void change(Generator& generator, T& setting, T value) {
  if (std::exchange(setting, value) != value) generator.isPrepared = false;
}

void prepare(Generator& generator) {
  generator.position = generator.offset;
  (generator.isQuasi() ? prepareQuasi : preparePseudo)(generator);
  size_t bytes = generator.states.size();
  if (!generator.isOnHost && bytes > generator.deviceBytes) {
    generator.deviceStates = DeviceArray(generator.states);
    generator.deviceBytes = bytes;
  } else if (!generator.isOnHost) {
    check(cudaMemcpyAsync(generator.deviceStates.as<void>(), generator.states.data(), bytes,
                          cudaMemcpyHostToDevice, generator.stream));
  }
  generator.isPrepared = true;
}

void attachPoissonTable(OpenGenerator& generator, Request& request) {
  require(request.mean > 0 && request.mean <= 400000, CURAND_STATUS_OUT_OF_RANGE);
  if (!generator.poisson || generator.poisson->mean != request.mean) {
    PoissonTable table(request.mean);
    if (!generator.isOnHost) generator.poissonBounds = DeviceArray(table.bounds);
    generator.poisson = std::move(table);
  }
  const PoissonTable& table = *generator.poisson;
  request.least = table.least, request.boundCount = table.bounds.size();
  request.bounds =
      generator.isOnHost ? table.bounds.data() : generator.poissonBounds.as<unsigned>();
}

curandStatus_t generate(curandGenerator_t handle, Request request) {
  return with(handle, [&](OpenGenerator& generator) {
    Distribution wanted = request.distribution;
    if (wanted == Distribution::Bits)
      require(request.isWide == generator.isWide(), CURAND_STATUS_TYPE_ERROR);
    bool isPaired = (wanted == Distribution::Normal || wanted == Distribution::LogNormal) &&
                    !generator.isQuasi() && !generator.isPhilox();
    require(request.count % (isPaired ? 2 : generator.dimensions) == 0,
            CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    if (wanted == Distribution::Poisson) attachPoissonTable(generator, request);
    if (!request.count) return;
    require(request.output, CURAND_STATUS_LAUNCH_FAILURE);
    if (!generator.isPrepared) prepare(generator);
    (generator.isQuasi() ? generateQuasi : generatePseudo)(generator, request);
  });
}

template <class Vectors>
curandStatus_t giveDirections(Vectors** vectors, curandDirectionVectorSet_t set,
                              curandDirectionVectorSet_t plain) {
  auto give = [&] {
    if (set == plain + 1) refuse("a scrambled set of direction vectors");
    require(vectors && set == plain, CURAND_STATUS_OUT_OF_RANGE);
    *vectors =
        static_cast<Vectors*>(directionVectors(plain == CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  };
  return guarded(give, CURAND_STATUS_OUT_OF_RANGE);
}

curandStatus_t refused(const char* what) {
  return guarded([&] { refuse(what); }, CURAND_STATUS_OUT_OF_RANGE);
}

}  // namespace

curandStatus_t curandGetVersion(int* version) {
  return version ? (*version = CURAND_VERSION, CURAND_STATUS_SUCCESS) : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (!value || unsigned(type) > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
  *value = parts[type];
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t* handle, curandRngType_t type) {
  return create(handle, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* handle, curandRngType_t type) {
  return create(handle, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t handle) {
  return guarded([&] { Handles<OpenGenerator>::find(handle, true); });
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream) {
  return with(handle, [&](Generator& generator) { generator.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle,
                                                  unsigned long long seed) {
  return with(handle, [&](Generator& generator) {
    require(!generator.isQuasi(), CURAND_STATUS_TYPE_ERROR);
    change(generator, generator.seed, uint64_t(seed));
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset) {
  return with(handle, [&](Generator& generator) {
    generator.offset = offset, generator.isPrepared = false;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t order) {
  auto set = [&](Generator& generator) {
    if (generator.isQuasi())
      return require(order == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE);
    if (order == CURAND_ORDERING_PSEUDO_SEEDED && generator.type <= CURAND_RNG_PSEUDO_XORWOW)
      refuse("CURAND_ORDERING_PSEUDO_SEEDED");
    // The dynamic order is whichever suits the device.
    require(order == CURAND_ORDERING_PSEUDO_BEST || order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                order == CURAND_ORDERING_PSEUDO_LEGACY ||
                (order == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator.isOnHost),
            CURAND_STATUS_OUT_OF_RANGE);
    change(generator, generator.order, order);
  };
  return with(handle, set, CURAND_STATUS_OUT_OF_RANGE);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t handle,
                                                       unsigned dimensions) {
  return with(handle, [&](Generator& generator) {
    require(generator.isQuasi(), CURAND_STATUS_TYPE_ERROR);
    require(dimensions >= 1 && dimensions <= kMostDimensions, CURAND_STATUS_OUT_OF_RANGE);
    change(generator, generator.dimensions, dimensions);
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t handle) { return with(handle, prepare); }

curandStatus_t curandGenerate(curandGenerator_t handle, unsigned* output, size_t count) {
  return generate(handle, {Distribution::Bits, false, output, count});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t handle, unsigned long long* output,
                                      size_t count) {
  return generate(handle, {Distribution::Bits, true, output, count});
}

curandStatus_t curandGenerateUniform(curandGenerator_t handle, float* output, size_t count) {
  return generate(handle, {Distribution::Uniform, false, output, count});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t handle, double* output, size_t count) {
  return generate(handle, {Distribution::Uniform, true, output, count});
}

#define ANYWARP_NORMAL(name, Real, distribution)                                                \
  curandStatus_t name(curandGenerator_t handle, Real* output, size_t count, Real mean,          \
                      Real deviation) {                                                         \
    return generate(handle, {distribution, sizeof(Real) == 8, output, count, mean, deviation}); \
  }
ANYWARP_NORMAL(curandGenerateNormal, float, Distribution::Normal)
ANYWARP_NORMAL(curandGenerateNormalDouble, double, Distribution::Normal)
ANYWARP_NORMAL(curandGenerateLogNormal, float, Distribution::LogNormal)
ANYWARP_NORMAL(curandGenerateLogNormalDouble, double, Distribution::LogNormal)

curandStatus_t curandGeneratePoisson(curandGenerator_t handle, unsigned* output, size_t count,
                                     double mean) {
  return generate(handle, {Distribution::Poisson, false, output, count, mean});
}

curandStatus_t curandCreatePoissonDistribution(double mean, curandDiscreteDistribution_t* handle) {
  return guarded([&] {
    require(handle, CURAND_STATUS_NOT_INITIALIZED);
    require(mean > 0 && mean <= 400000, CURAND_STATUS_OUT_OF_RANGE);
    PoissonTable table(mean);
    DeviceTable held;
    held.bounds = DeviceArray(table.bounds);
    curandDiscreteDistribution_st header = {table.least, unsigned(table.bounds.size()),
                                            held.bounds.as<unsigned>()};
    held.header = DeviceArray(&header, sizeof header);
    *handle = held.header.as<curandDiscreteDistribution_st>();
    std::lock_guard lock(tablesMutex);
    tables[*handle] = std::move(held);
  });
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t handle) {
  std::lock_guard lock(tablesMutex);
  return tables.erase(handle) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[],
                                           curandDirectionVectorSet_t set) {
  return giveDirections(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[],
                                           curandDirectionVectorSet_t set) {
  return giveDirections(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}

curandStatus_t curandGetScrambleConstants32(unsigned**) {
  return refused("curandGetScrambleConstants32");
}

curandStatus_t curandGetScrambleConstants64(unsigned long long**) {
  return refused("curandGetScrambleConstants64");
}
