// Division, roots and fused multiply-adds round as the host's do, and subnormal floats survive.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

constexpr int kCases = 1 << 16, kOperations = 9;
const char* const kNames[kOperations] = {"/", "sqrt", "fma", "*", "+", "ceil", "fmax", "<", "cast"};

template <class T>
__host__ __device__ void compute(const T* in, T* out) {
  T a = in[0], b = in[1], c = in[2];
  const T results[] = {a / b,
                       sqrt(a),
                       fma(a, b, c),
                       a * b,
                       a + c,
                       ceil(a),
                       fmax(a, b) + T(0),
                       T(a < c),
                       T(float(double(a) * 0.75))};
  for (int i = 0; i < kOperations; i++) out[i] = results[i];
}

template <class T>
__global__ void computeAll(const T* in, T* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  compute(in + 3 * i, out + kOperations * i);
}

// `spread` bounds the exponents.
template <class T>
void compare(int spread) {
  std::mt19937_64 random(spread);
  const T special[] = {0, -T(0), 1, -1, INFINITY, -INFINITY, NAN, 3};
  std::vector<T> in(3 * kCases), out(kOperations * kCases);
  for (size_t i = 0; i < in.size(); i++) {
    // Short fractions make ties.
    T fraction = 1 + T(std::ldexp(double(random() >> 11), -53));
    if (random() % 4 == 0) fraction = std::floor(fraction * 4096) / 4096;
    in[i] = std::ldexp(random() % 2 ? fraction : -fraction, int(random() % (2 * spread)) - spread);
    if (random() % 16 == 0) in[i] = special[random() % 8];
    if (i % 3 == 2 && random() % 4 == 0) in[i] = -in[i - 1] * in[i - 2];
  }
  T *onDevice, *results;
  cudaMalloc(&onDevice, in.size() * sizeof(T)), cudaMalloc(&results, out.size() * sizeof(T));
  cudaMemcpy(onDevice, in.data(), in.size() * sizeof(T), cudaMemcpyHostToDevice);
  computeAll<<<kCases / 128, 128>>>(onDevice, results);
  cudaMemcpy(out.data(), results, out.size() * sizeof(T), cudaMemcpyDeviceToHost);
  int wrong[kOperations] = {};
  for (int i = 0; i < kCases; i++) {
    T expected[kOperations], *given = &in[3 * i], *got = &out[kOperations * i];
    compute(given, expected);
    for (int op = 0; op < kOperations; op++) {
      bool bothNan = std::isnan(expected[op]) && std::isnan(got[op]);
      if (!bothNan && memcmp(&expected[op], &got[op], sizeof(T)) && !wrong[op]++)
        printf("%zu bytes: %s of %a %a %a is %a, not %a\n", sizeof(T), kNames[op], given[0],
               given[1], given[2], got[op], expected[op]);
    }
  }
}

int main() {
  for (int spread : {4, 40, 150}) compare<float>(spread);
  for (int spread : {4, 400}) compare<double>(spread);
  puts("ok");
}
