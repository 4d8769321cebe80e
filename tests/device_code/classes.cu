// C++ as kernels use it: objects, inheritance, pointers to members, templates and lambdas.
#include <cstdarg>
#include <initializer_list>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include "device_check.h"

struct Counter {
  int value, step;
  __device__ int add(int x) { return value += x; }
  __device__ int scale(int x) { return value *= x; }
  __device__ virtual int peek(int x) { return value - x; }
  __device__ Counter(int value) : value(value), step(2) {}
};
struct Named {
  int tag = 7;
  __device__ virtual int name() const { return tag; }
  __device__ virtual ~Named() {}
};
struct Both : Named, Counter {
  int* destroyed;
  __device__ Both(int value, int* destroyed) : Counter(value), destroyed(destroyed) {}
  __device__ int peek(int x) override { return value + x + tag; }
  __device__ int name() const override { return value; }
  __device__ ~Both() override { ++*destroyed; }
};

__global__ void pointersToMembers(int three) {
  int t = threadIdx.x, destroyed = 0;
  int (Counter::* methods[])(int) = {&Counter::add, &Counter::scale, &Counter::peek};
  int Counter::* field = t & 1 ? &Counter::value : &Counter::step;
  Counter plain(t);
  CHECK(plain.*field == (t & 1 ? t : 2));
  CHECK((plain.*methods[t % 3])(three) == (t % 3 == 0 ? t + 3 : t % 3 == 1 ? t * 3 : t - 3));
  alignas(Both) char room[sizeof(Both)];
  Both* both = new (room) Both(t, &destroyed);
  Counter* second = both;
  CHECK((second->*methods[three - 1])(1) == t + 8);
  Named other, *first = t & 2 ? both : &other;
  CHECK(first->name() == (t & 2 ? t : 7));
  static_cast<Named*>(both)->~Named();
  CHECK(destroyed == 1);
}

struct Root {
  int shared;
  __device__ virtual int side() { return 0; }
};
struct Left : virtual Root {
  __device__ int side() override { return shared + 1; }
};
struct Right : virtual Root {
  int own = 4;
};
struct Diamond : Left, Right {};

__global__ void buildObjects(char* room) {
  Right* made = new (room + threadIdx.x * sizeof(Diamond)) Diamond;
  made->shared = threadIdx.x;
}
__global__ void useObjects(Diamond* objects) {
  Right* right = &objects[threadIdx.x];
  CHECK(right->side() + right->own == threadIdx.x + 5);
}

struct Guard {
  int& log;
  int digit;
  __device__ ~Guard() { log = log * 10 + digit; }
};
__device__ __noinline__ void leaveEarly(int& log, int when) {
  Guard outer{log, 1};
  for (int i = 0; i < 2; i++) {
    Guard inner{log, 2};
    if (i == when) return;
  }
  Guard last{log, 3};
}

struct Tracked {
  int value, copies;
  __device__ Tracked(int value) : value(value), copies(0) {}
  __device__ Tracked(const Tracked& from) : value(from.value), copies(from.copies + 1) {}
  __device__ Tracked(Tracked&& from) : value(from.value), copies(from.copies) { from.value = -1; }
};
__device__ __noinline__ Tracked doubled(Tracked input) {
  return input.value *= 2, std::move(input);
}

struct Matrix {
  float at[3][3];
  __device__ Matrix operator*(const Matrix& other) const {
    Matrix product = {};
    for (int i = 0; i < 9; i++)
      for (int k = 0; k < 3; k++) product.at[i / 3][i % 3] += at[i / 3][k] * other.at[k][i % 3];
    return product;
  }
};
__device__ Matrix power(const Matrix& base, int exponent) {
  return exponent == 1 ? base : base * power(base, exponent - 1);
}

template <class... T>
__device__ auto sum(T... values) {
  if constexpr ((std::is_integral_v<T> && ...))
    return (values + ...);
  else
    return -(values + ...);
}
__device__ int total(std::initializer_list<int> values, int start = 100) {
  for (int value : values) start += value;
  return start;
}
enum class Colour : unsigned char { red = 200, green };
constexpr int kPrimes[] = {2, 3, 5, 7};

__global__ void values() {
  int t = threadIdx.x, log = 0;
  leaveEarly(log, t % 3);
  CHECK(log == (t % 3 == 0 ? 21 : t % 3 == 1 ? 221 : 2231));
  Tracked original(t);
  Tracked result = doubled(original);
  CHECK(result.value == 2 * t && result.copies == 1 && original.value == t);
  CHECK(power(Matrix{{{1, 1, 0}, {0, 1, 0}, {0, 0, 2}}}, t % 7 + 1).at[0][1] == t % 7 + 1);
  CHECK(sum(t, 2, 'a') == t + 99 && sum(t, 0.5) == -t - 0.5 && total({t, t, 1}) == 2 * t + 101);
  auto [low, high] = int2{t, t + kPrimes[3]};
  auto next = [count = low](auto step) mutable { return count += step; };
  next(1);
  CHECK(next(high) == 2 * t + 8);
  auto factorial = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); };
  CHECK(factorial(factorial, t % 2 + 4) == (t % 2 ? 120 : 24));
  int (*negate)(int) = [](int x) { return -x; };
  CHECK(negate(t) == -t && int(t & 1 ? Colour::green : Colour::red) == 200 + t % 2);
  const char* word = t & 1 ? "odd" : "even";
  int length = 0;
  while (word[length]) length++;
  CHECK(length == 4 - t % 2);
}

__device__ double sumList(const char* kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++) sum += *kinds == 'i' ? va_arg(list, int) : va_arg(list, double);
  return sum;
}
__device__ double sumTwice(const char* kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double sum = sumList(kinds, list) + sumList(kinds, again);
  va_end(list), va_end(again);
  return sum;
}

__global__ void cLibrary() {
  int t = threadIdx.x;
  CHECK(sumTwice("idi", 'a', 0.5f, t) == 195 + 2 * t && sumTwice("") == 0);
  std::string_view word = t & 1 ? "odd" : "even";
  CHECK(word.size() == 4 - t % 2 && (word < "f") == !(t & 1));
  CHECK(__nv_bswap32(t) == t << 24 && __nv_bswap64(t) >> 56 == t);
}

int main() {
  RUN(cLibrary<<<1, 40>>>());
  RUN(pointersToMembers<<<2, 48>>>(3));
  Diamond* objects = zeroed<Diamond>(40);
  buildObjects<<<1, 40>>>((char*)objects);
  RUN(useObjects<<<1, 40>>>(objects));
  RUN(values<<<2, 70>>>());
  return finish();
}
