// Sobol's direction vectors, from Joe and Kuo's numbers ("Constructing Sobol sequences with better
// two-dimensional projections", 2008) as SciPy ships them.
#include <anywarp/library_support.h>
#include <dlfcn.h>

#include <cstring>
#include <fstream>
#include <iterator>

#include "rand/generator.h"

namespace anywarp::rand {
namespace {

constexpr size_t kListed = 21201, kGreatestDegree = 18;
constexpr uint64_t kChecksum = 0xb491216248e33895;

// zlib's z_stream.
struct Inflation {
  const char* in;
  unsigned inLeft;
  unsigned long inTotal;
  char* out;
  unsigned outLeft;
  unsigned long outTotal;
  void* unused[8];
};

// The `count` 64-bit numbers of an array in a compressed .npz file; zeros if that cannot be read.
std::vector<uint64_t> readArray(const std::string& archive, const std::string& name, size_t count) {
  static void* zlib = dlopen("libz.so.1", RTLD_NOW);
  if (!zlib) library::fail(cudaErrorNotSupported, "cuRAND's Sobol generators need libz.so.1");
  auto start = (int (*)(Inflation*, int, const char*, int))dlsym(zlib, "inflateInit2_");
  auto inflate = (int (*)(Inflation*, int))dlsym(zlib, "inflate");
  auto end = (int (*)(Inflation*))dlsym(zlib, "inflateEnd");
  constexpr int kWithoutHeader = -15, kFinish = 4;

  std::vector<uint64_t> numbers(count);
  // In a member's header, the name lies between the length of the extra field and that field.
  size_t at = archive.find(name), bytes = count * sizeof(uint64_t);
  if (at == std::string::npos || at < 2) return numbers;
  at += name.size() + uint8_t(archive[at - 2]) + 256 * uint8_t(archive[at - 1]);
  if (at > archive.size()) return numbers;
  std::string array(bytes + 4096, 0);
  Inflation state = {
      &archive[at], unsigned(archive.size() - at), 0, array.data(), unsigned(array.size()), 0, {}};
  if (start(&state, kWithoutHeader, "1", sizeof state)) return numbers;
  inflate(&state, kFinish), end(&state);
  if (state.outTotal >= bytes) memcpy(numbers.data(), &array[state.outTotal - bytes], bytes);
  return numbers;
}

std::vector<uint64_t> computeDirections() {
  std::ifstream file(anywarpFindPackageFile("scipy/stats/_sobol_direction_numbers.npz"));
  if (!file)
    library::fail(cudaErrorNotSupported,
                  "cuRAND's Sobol generators need SciPy's tables; run: pip install scipy");
  std::string archive(std::istreambuf_iterator<char>(file), {});
  std::vector<uint64_t> polynomials = readArray(archive, "poly.npy", kListed);
  std::vector<uint64_t> initial = readArray(archive, "vinit.npy", kListed * kGreatestDegree);
  uint64_t checksum = 0;
  for (const auto* array : {&polynomials, &initial})
    for (uint64_t number : *array) checksum = checksum * 31 + number;
  if (checksum != kChecksum) library::refuse("this SciPy's table of Sobol direction numbers");

  std::vector<uint64_t> directions(kMostDimensions * 64);
  for (size_t dimension = 0; dimension < kMostDimensions; dimension++) {
    uint64_t *v = &directions[dimension * 64], polynomial = polynomials[dimension];
    int degree = 63 - __builtin_clzll(polynomial);
    for (int i = 0; i < 64; i++) {
      if (!degree || i < degree) {
        v[i] = (degree ? initial[i * kListed + dimension] : 1) << (63 - i);
        continue;
      }
      v[i] = v[i - degree] >> degree;
      for (int back = 1; back <= degree; back++)
        if (polynomial >> (degree - back) & 1) v[i] ^= v[i - back];
    }
  }
  return directions;
}

}  // namespace

void* directionVectors(bool isWide) {
  static auto& wide = *new std::vector<uint64_t>(computeDirections());
  if (isWide) return wide.data();
  static auto& narrow = *new std::vector<uint32_t>([] {
    std::vector<uint32_t> cut(kMostDimensions * 32);
    for (size_t i = 0; i < cut.size(); i++) cut[i] = wide[i / 32 * 64 + i % 32] >> 32;
    return cut;
  }());
  return narrow.data();
}

}  // namespace anywarp::rand
