// The pseudorandom generators. Like cuRAND's, each interleaves a fixed number of subsequences,
// which take turns to write a group of results: four for Philox, else one, or one pair of normal
// numbers.
#include <curand_kernel.h>

#include <algorithm>

#include "rand/generator.h"

namespace anywarp::rand {
namespace {

using namespace __anywarp_rand;

struct PhiloxBlocks {
  uint4 counter;
  uint2 key;
};

__host__ __device__ uint4 nextBlock(PhiloxBlocks* state) {
  uint4 block = curand_Philox4x32_10(state->counter, state->key);
  state->counter.y += ++state->counter.x == 0;
  return block;
}

template <class State>
constexpr bool kIsPhilox = std::is_same_v<State, PhiloxBlocks>;

// Each of these draws one group.
template <bool IsPoisson>
struct Integers {
  using Value = unsigned;
  static constexpr int kWidth = 1;

  __host__ __device__ static unsigned shape(unsigned bits, const Request& request) {
    return IsPoisson ? lookUp({request.least, request.boundCount, request.bounds}, bits) : bits;
  }
  template <class State>
  __host__ __device__ static void draw(State* state, const Request& request, unsigned* out) {
    if constexpr (kIsPhilox<State>) {
      uint4 bits = nextBlock(state);
      out[0] = shape(bits.x, request), out[1] = shape(bits.y, request);
      out[2] = shape(bits.z, request), out[3] = shape(bits.w, request);
    } else {
      out[0] = shape(curand(state), request);
    }
  }
};

template <class Real>
struct Uniform {
  using Value = Real;
  static constexpr int kWidth = 1;

  template <class State>
  __host__ __device__ static void draw(State* state, const Request&, Real* out) {
    if constexpr (!kIsPhilox<State>) {
      out[0] = sizeof(Real) == 4 ? Real(curand_uniform(state)) : Real(curand_uniform_double(state));
    } else if constexpr (sizeof(Real) == 4) {
      uint4 bits = nextBlock(state);
      out[0] = unitFloat(bits.x), out[1] = unitFloat(bits.y);
      out[2] = unitFloat(bits.z), out[3] = unitFloat(bits.w);
    } else {
      uint4 a = nextBlock(state), b = nextBlock(state);
      out[0] = unitDouble(a.x, a.y), out[1] = unitDouble(a.z, a.w);
      out[2] = unitDouble(b.x, b.y), out[3] = unitDouble(b.z, b.w);
    }
  }
};

template <class Real>
struct Normal {
  using Value = Real;
  static constexpr int kWidth = 2;

  template <class State>
  __host__ __device__ static void draw(State* state, const Request& request, Real* out, Real mean,
                                       Real deviation) {
    auto put = [&](int at, auto pair) {
      Real x = mean + deviation * pair.x, y = mean + deviation * pair.y;
      bool isLog = request.distribution == Distribution::LogNormal;
      out[at] = isLog ? exp(x) : x, out[at + 1] = isLog ? exp(y) : y;
    };
    if constexpr (!kIsPhilox<State> && sizeof(Real) == 4) {
      put(0, curand_normal2(state));
    } else if constexpr (!kIsPhilox<State>) {
      put(0, curand_normal2_double(state));
    } else if constexpr (sizeof(Real) == 4) {
      uint4 bits = nextBlock(state);
      put(0, normalPair(bits.x, bits.y)), put(2, normalPair(bits.z, bits.w));
    } else {
      Uniform<double>::draw(state, request, out);
      put(0, normalPair(out[0], out[1])), put(2, normalPair(out[2], out[3]));
    }
  }
};

// A request, cut into groups.
template <class State, class Kind>
struct Job {
  using Value = typename Kind::Value;
  static constexpr int kWidth = kIsPhilox<State> ? 4 : Kind::kWidth;

  Request request;
  Value mean, deviation;  // So that a kernel for floats needs no doubles.
  State* states;
  unsigned subsequences, first;
  unsigned skipped;  // Results of the first group that an earlier call took.
  size_t groups;

  __host__ __device__ void write(State* state, size_t group) const {
    Value values[kWidth];
    State after = *state;

    if constexpr (Kind::kWidth == 2)
      Kind::draw(&after, request, values, mean, deviation);
    else
      Kind::draw(&after, request, values);
    size_t start = group * kWidth - skipped;
    for (int i = 0; i < kWidth; i++)
      if (start + i < request.count) static_cast<Value*>(request.output)[start + i] = values[i];
    // A group that is not used up is drawn again by the next call.
    if (!kIsPhilox<State> || start + kWidth <= request.count) *state = after;
  }
};

template <class State, class Kind>
__global__ void generateRandom(Job<State, Kind> job) {
  unsigned turn = blockIdx.x * blockDim.x + threadIdx.x, which = job.first + turn;
  if (turn >= job.groups) return;
  State* saved = &job.states[which < job.subsequences ? which : which - job.subsequences];
  State state = *saved;
  for (size_t group = turn; group < job.groups; group += job.subsequences) job.write(&state, group);
  *saved = state;
}

unsigned subsequencesOf(const Generator& generator) {
  if (generator.isPhilox()) return 65536;
  bool isLegacy = generator.order == CURAND_ORDERING_PSEUDO_LEGACY;
  return generator.type == CURAND_RNG_PSEUDO_MRG32K3A && !isLegacy ? 81920 : 4096;
}

template <class State>
void seed(Generator& generator) {
  unsigned count = subsequencesOf(generator);
  uint64_t group = generator.position / (kIsPhilox<State> ? 4 : 1);
  generator.states.resize(count * sizeof(State));
  auto states = reinterpret_cast<State*>(generator.states.data());
  if constexpr (kIsPhilox<State>) {
    uint2 key = {unsigned(generator.seed), unsigned(generator.seed >> 32)};
    for (unsigned i = 0; i < count; i++) {
      uint64_t block = group / count + (i < group % count);
      states[i] = {{unsigned(block), unsigned(block >> 32), i, 0}, key};
    }
  } else {
    State state;
    curand_init(generator.seed, 0, group / count, &state);
    for (unsigned i = 0; i < count; i++) {
      states[i] = state;
      if (i < group % count) curand(&states[i]);
      if constexpr (std::is_same_v<State, curandStateMRG32k3a>)
        skipahead_subsequence(1, &state);
      else
        skipahead_sequence(1, &state);
    }
  }
}

template <class State, class Kind>
void run(Generator& generator, const Request& request) {
  using Value = typename Kind::Value;
  constexpr int kWidth = Job<State, Kind>::kWidth, kSteps = kIsPhilox<State> ? 4 : 1;
  Job<State, Kind> job = {request};
  if constexpr (Kind::kWidth == 2)
    job.mean = Value(request.mean), job.deviation = request.deviation;
  job.subsequences = subsequencesOf(generator);
  job.first = generator.position / kSteps % job.subsequences;
  job.skipped = generator.position % kSteps;
  job.groups = (job.skipped + request.count + kWidth - 1) / kWidth;
  if (generator.isOnHost) {
    auto states = reinterpret_cast<State*>(generator.states.data());
    for (size_t group = 0, which = job.first; group < job.groups; group++) {
      job.write(&states[which], group);
      if (++which == job.subsequences) which = 0;
    }
  } else {
    job.states = generator.deviceStates.as<State>();
    unsigned threads = std::min<size_t>(job.groups, job.subsequences);
    library::launch(generateRandom<State, Kind>, (threads + 127) / 128, 128, 0, generator.stream,
                    job);
  }
  generator.offset += (job.skipped + request.count) / kWidth;
  generator.position += kIsPhilox<State> ? request.count : job.groups;
}

template <class State>
void runAny(Generator& generator, const Request& request) {
  switch (request.distribution) {
    case Distribution::Bits:
      return run<State, Integers<false>>(generator, request);
    case Distribution::Poisson:
      return run<State, Integers<true>>(generator, request);
    case Distribution::Uniform:
      if (request.isWide) return run<State, Uniform<double>>(generator, request);
      return run<State, Uniform<float>>(generator, request);
    default:
      if (request.isWide) return run<State, Normal<double>>(generator, request);
      return run<State, Normal<float>>(generator, request);
  }
}

}  // namespace

void preparePseudo(Generator& generator) {
  if (generator.isPhilox()) return seed<PhiloxBlocks>(generator);
  if (generator.type == CURAND_RNG_PSEUDO_MRG32K3A) return seed<curandStateMRG32k3a>(generator);
  seed<curandStateXORWOW>(generator);
}

void generatePseudo(Generator& generator, const Request& request) {
  if (generator.isPhilox()) return runAny<PhiloxBlocks>(generator, request);
  if (generator.type == CURAND_RNG_PSEUDO_MRG32K3A)
    return runAny<curandStateMRG32k3a>(generator, request);
  runAny<curandStateXORWOW>(generator, request);
}

}  // namespace anywarp::rand
