// OpenCL C's built-in functions are C++ templates here, most of them for one element. The driver
// defines each overload that a file calls in terms of these.
#pragma once

#include <anywarp/single_pass.h>

namespace anywarp::opencl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using half = _Float16;

template <class T, int kCount>
using Vector = T __attribute__((ext_vector_type(kCount)));

template <class T>
struct Shape {
  using Element = T;
  static constexpr int count = 1;
};
template <class T, int kCount>
struct Shape<Vector<T, kCount>> {
  using Element = T;
  static constexpr int count = kCount;
};
template <class T>
using Element = typename Shape<T>::Element;
template <class T>
constexpr int kCountOf = Shape<T>::count;

template <class T>
concept Real = __is_floating_point(T);
template <class T>
concept Integer = __is_integral(T);
template <Integer T>
using Unsigned = __make_unsigned(T);
template <Integer T>
constexpr T kMost = Unsigned<T>(-1) >> __is_signed(T);
template <Integer T>
constexpr T kLeast = T(~kMost<T>);

// A scalar stands for every element.
template <class T>
auto element(T value, int index) {
  if constexpr (kCountOf<T> > 1)
    return value[index];
  else
    return value;
}
template <class T>
Element<T>* element(T* pointer, int index) {
  return (Element<T>*)pointer + (kCountOf<T> > 1 ? index : 0);
}

// A comparison gives 1 for a scalar, and all bits set in a vector.
template <class Result, class... Arguments>
Result forEachElement(auto function, Arguments... arguments) {
  if constexpr (kCountOf<Result> == 1) {
    return Result(function(arguments...));
  } else {
    Result result = 0;
#pragma unroll
    for (int i = 0; i < kCountOf<Result>; i++) {
      auto value = function(element(arguments, i)...);
      if constexpr (__is_same(decltype(value), bool))
        result[i] = -value;
      else
        result[i] = value;
    }
    return result;
  }
}

// The driver does not know whether a result is signed.
template <class Result, class... Arguments>
Result forWhole(auto function, Arguments... arguments) {
  if constexpr (kCountOf<Result> == 1)
    return Result(function(arguments...));
  else
    return __builtin_bit_cast(Result, function(arguments...));
}

}  // namespace anywarp::opencl
