// What HIP's device language has and CUDA's lacks: vector arithmetic and more atomics.
#pragma once

#include <type_traits>

namespace anywarp::hip {

template <class Vector>
struct Components {};

#define ANYWARP_COMPONENTS(Vector, T, n) \
  template <>                            \
  struct Components<Vector> {            \
    using Type = T;                      \
    static constexpr int count = n;      \
  };
#define ANYWARP_DEFINE(stem, T, pair, quad) \
  ANYWARP_COMPONENTS(stem##1, T, 1)         \
  ANYWARP_COMPONENTS(stem##2, T, 2)         \
  ANYWARP_COMPONENTS(stem##3, T, 3)         \
  ANYWARP_COMPONENTS(stem##4, T, 4)
ANYWARP_VECTOR_TYPES(ANYWARP_DEFINE)
#undef ANYWARP_DEFINE
#undef ANYWARP_COMPONENTS

template <class Vector>
using Component = typename Components<Vector>::Type;

template <class Vector>
ANYWARP_ANYWHERE Component<Vector>* components(Vector& vector) {
  return reinterpret_cast<Component<Vector>*>(&vector);
}

template <class T, class Pick>
ANYWARP_DEVICE T updateAtomically(T* to, Pick pick) {
  T seen, wanted;
  __atomic_load(to, &seen, __ATOMIC_RELAXED);
  do {
    wanted = pick(seen);
  } while (!__atomic_compare_exchange(to, &seen, &wanted, false, 0, 0));
  return seen;
}

}  // namespace anywarp::hip

// clang-format off
// Templates, so that a program's own operators on these types win over them.
#define ANYWARP_OPERATOR(op)                                                     \
  template <class V, class = anywarp::hip::Component<V>>                         \
  ANYWARP_ANYWHERE V& operator op##=(V& left, V right) {                         \
    for (int i = 0; i < anywarp::hip::Components<V>::count; i++)                 \
      anywarp::hip::components(left)[i] op##= anywarp::hip::components(right)[i]; \
    return left;                                                                 \
  }                                                                              \
  template <class V>                                                             \
  ANYWARP_ANYWHERE V& operator op##=(V& left, anywarp::hip::Component<V> right) { \
    for (int i = 0; i < anywarp::hip::Components<V>::count; i++)                 \
      anywarp::hip::components(left)[i] op##= right;                            \
    return left;                                                                 \
  }                                                                              \
  template <class V, class = anywarp::hip::Component<V>>                         \
  ANYWARP_ANYWHERE V operator op(V left, V right) {                              \
    return operator op##=<V>(left, right);                                       \
  }                                                                              \
  template <class V>                                                             \
  ANYWARP_ANYWHERE V operator op(V left, anywarp::hip::Component<V> right) {     \
    return operator op##=<V>(left, right);                                       \
  }                                                                              \
  template <class V>                                                             \
  ANYWARP_ANYWHERE V operator op(anywarp::hip::Component<V> left, V right) {     \
    for (int i = 0; i < anywarp::hip::Components<V>::count; i++)                 \
      anywarp::hip::components(right)[i] = left op anywarp::hip::components(right)[i]; \
    return right;                                                                \
  }
ANYWARP_OPERATOR(+)
ANYWARP_OPERATOR(-)
ANYWARP_OPERATOR(*)
ANYWARP_OPERATOR(/)
ANYWARP_OPERATOR(%)
ANYWARP_OPERATOR(&)
ANYWARP_OPERATOR(|)
ANYWARP_OPERATOR(^)
ANYWARP_OPERATOR(<<)
ANYWARP_OPERATOR(>>)
#undef ANYWARP_OPERATOR
// clang-format on

template <class V, class = anywarp::hip::Component<V>>
ANYWARP_ANYWHERE V operator-(V vector) {
  for (int i = 0; i < anywarp::hip::Components<V>::count; i++)
    anywarp::hip::components(vector)[i] = -anywarp::hip::components(vector)[i];
  return vector;
}

template <class V, class = anywarp::hip::Component<V>>
ANYWARP_ANYWHERE bool operator==(V left, V right) {
  for (int i = 0; i < anywarp::hip::Components<V>::count; i++)
    if (anywarp::hip::components(left)[i] != anywarp::hip::components(right)[i]) return false;
  return true;
}

template <class V, class = anywarp::hip::Component<V>>
ANYWARP_ANYWHERE bool operator!=(V left, V right) {
  return !operator== <V>(left, right);
}

#define ANYWARP_REAL_ATOMIC(name, result)                                                 \
  template <class T, class = std::enable_if_t<std::is_floating_point<T>::value>>          \
  ANYWARP_DEVICE T name(T* to, std::common_type_t<T> value) {                             \
    return anywarp::hip::updateAtomically(to, [value](T seen) { return result; });        \
  }
ANYWARP_REAL_ATOMIC(atomicMin, value < seen ? value : seen)
ANYWARP_REAL_ATOMIC(atomicMax, value > seen ? value : seen)
ANYWARP_REAL_ATOMIC(atomicSub, seen - value)
#undef ANYWARP_REAL_ATOMIC
