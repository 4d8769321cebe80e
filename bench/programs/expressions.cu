// Expression templates over device arrays, checked with the standard library's containers.
// It stands for template-heavy programs in `python -m bench compile`.
#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <tuple>
#include <vector>

template <class T>
struct View {
  const T* data;
  __host__ __device__ T operator[](int i) const { return data[i]; }
};

template <class Operation, class Left, class Right>
struct Node {
  Left left;
  Right right;
  __host__ __device__ auto operator[](int i) const { return Operation()(left[i], right[i]); }
};

#define OPERATION(Name, result)                        \
  struct Name {                                        \
    template <class T>                                 \
    __host__ __device__ T operator()(T a, T b) const { \
      return result;                                   \
    }                                                  \
  };
OPERATION(Sum, a + b)
OPERATION(Difference, a - b)
OPERATION(Least, a < b ? a : b)
OPERATION(Most, a > b ? a : b)
using Operations = std::tuple<Sum, Least, Difference, Most>;

template <int kDepth, int kFirst, class T>
auto tree(View<T> x, View<T> y) {
  if constexpr (kDepth == 0) {
    return kFirst % 2 ? x : y;
  } else {
    auto left = tree<kDepth - 1, kFirst + 1>(x, y);
    auto right = tree<kDepth / 2, kFirst + 2>(y, x);
    using Operation = std::tuple_element_t<kFirst % 4, Operations>;
    return Node<Operation, decltype(left), decltype(right)>{left, right};
  }
}

template <class T, class Expression>
__global__ void assign(T* to, Expression from, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) to[i] = from[i];
}

template <int kThreads, class T, class Expression>
__global__ void total(T* sum, Expression from, int count) {
  __shared__ T partial[kThreads];
  T mine = 0;
  for (int i = threadIdx.x; i < count; i += kThreads) mine += from[i];
  partial[threadIdx.x] = mine;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *sum = partial[0];
}

template <class T>
std::shared_ptr<T[]> managed(int count) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  return {data, cudaFree};
}

template <class T, int kFirst>
bool agrees() {
  const int count = 1000;
  auto x = managed<T>(count), y = managed<T>(count), z = managed<T>(count + 1);
  std::minstd_rand random(kFirst + 1);
  for (T* each : {x.get(), y.get()}) std::generate_n(each, count, [&] { return T(random() % 9); });
  auto expression = tree<5, kFirst>(View<T>{x.get()}, View<T>{y.get()});
  assign<<<(count + 127) / 128, 128>>>(z.get(), expression, count);
  total<128><<<1, 128>>>(&z[count], expression, count);
  cudaDeviceSynchronize();
  std::vector<T> expected(count);
  for (int i = 0; i < count; i++) expected[i] = expression[i];
  expected.push_back(std::accumulate(expected.begin(), expected.end(), T(0)));
  return std::equal(expected.begin(), expected.end(), z.get());
}

using Checks = std::map<std::string, std::function<bool()>>;

template <class T, int... kFirst>
void add(Checks& checks, const std::string& name, std::integer_sequence<int, kFirst...>) {
  (checks.emplace(name + std::to_string(kFirst), agrees<T, kFirst>), ...);
}

int main() {
  Checks checks;
  std::make_integer_sequence<int, 4> shapes;
  add<int>(checks, "int", shapes);
  add<long>(checks, "long", shapes);
  add<float>(checks, "float", shapes);
  add<double>(checks, "double", shapes);
  size_t right =
      std::count_if(checks.begin(), checks.end(), [](auto& each) { return each.second(); });
  std::cout << right << " of " << checks.size() << " expressions are right\n";
  return right != checks.size();
}
