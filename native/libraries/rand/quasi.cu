// The Sobol generators. A result holds all the points' first coordinates, then their second ones.
#include <curand_kernel.h>

#include "rand/generator.h"

namespace anywarp::rand {
namespace {

using namespace __anywarp_rand;

template <class Word, class Value>
struct Job {
  Request request;
  Value mean, deviation;
  const Word* directions;
  Word first;
  size_t points;

  __host__ __device__ Value shape(Word x) const {
    Distribution wanted = request.distribution;
    if constexpr (std::is_integral_v<Value>) {
      if (wanted == Distribution::Bits) return x;
      return lookUp({request.least, request.boundCount, request.bounds}, x);
    } else {
      constexpr bool isFloat = sizeof(Value) == 4;
      if (wanted == Distribution::Uniform)
        return isFloat ? Value(unitFloat(x)) : Value(unitDouble(x));
      Value normal = isFloat ? Value(normalFloatAt(x)) : Value(normalDoubleAt(x));
      return wanted == Distribution::Normal ? mean + deviation * normal
                                            : logNormal(normal, mean, deviation);
    }
  }

  __host__ __device__ void write(size_t point, unsigned dimension) const {
    Word index = first + point, x = 0;
    const Word* direction = directions + dimension * 8 * sizeof(Word);
    for (Word gray = index ^ index >> 1; gray; gray >>= 1, direction++)
      x ^= *direction & (0 - (gray & 1));
    static_cast<Value*>(request.output)[dimension * points + point] = shape(x);
  }
};

template <class Word, class Value>
__global__ void generateSobol(Job<Word, Value> job) {
  size_t point = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (point < job.points) job.write(point, blockIdx.y);
}

template <class Word, class Value>
void run(Generator& generator, const Request& request) {
  Job<Word, Value> job = {request, Value(request.mean), Value(request.deviation)};
  job.first = generator.position, job.points = request.count / generator.dimensions;
  if (generator.isOnHost) {
    job.directions = reinterpret_cast<Word*>(generator.states.data());
    for (unsigned dimension = 0; dimension < generator.dimensions; dimension++)
      for (size_t point = 0; point < job.points; point++) job.write(point, dimension);
  } else {
    job.directions = generator.deviceStates.as<Word>();
    dim3 grid((job.points + 127) / 128, generator.dimensions);
    library::launch(generateSobol<Word, Value>, grid, 128, 0, generator.stream, job);
  }
  generator.offset = generator.position += job.points;
}

template <class Word>
void runAny(Generator& generator, const Request& request) {
  if (request.distribution == Distribution::Bits) return run<Word, Word>(generator, request);
  if (request.distribution == Distribution::Poisson) return run<Word, unsigned>(generator, request);
  (request.isWide ? run<Word, double> : run<Word, float>)(generator, request);
}

}  // namespace

void prepareQuasi(Generator& generator) {
  auto start = static_cast<char*>(directionVectors(generator.isWide()));
  size_t bytes =
      generator.isWide() ? sizeof(curandDirectionVectors64_t) : sizeof(curandDirectionVectors32_t);
  generator.states.assign(start, start + generator.dimensions * bytes);
}

void generateQuasi(Generator& generator, const Request& request) {
  (generator.isWide() ? runAny<Bits64> : runAny<unsigned>)(generator, request);
}

}  // namespace anywarp::rand
