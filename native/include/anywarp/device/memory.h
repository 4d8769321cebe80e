// Loads and stores with cache hints, and questions about a pointer's memory space.
#pragma once

namespace anywarp::detail {

template <class T>
struct Identity {
  using Type = T;
};

// Reads memory again each time, in the widest pieces that its alignment allows.
template <class T>
ANYWARP_DEVICE T loadAfresh(const T* from) {
  using Piece = typename std::conditional<
      alignof(T) >= 8, unsigned long long,
      typename std::conditional<alignof(T) >= 4, unsigned, unsigned char>::type>::type;
  struct {
    Piece at[sizeof(T) / sizeof(Piece)];
  } pieces;
#pragma unroll
  for (size_t i = 0; i < sizeof(T) / sizeof(Piece); i++)
    pieces.at[i] = reinterpret_cast<const volatile Piece*>(from)[i];
  return *reinterpret_cast<T*>(&pieces);
}

}  // namespace anywarp::detail

#define ANYWARP_LOAD(name, value)          \
  template <class T>                       \
  ANYWARP_DEVICE T name(const T* from) {   \
    return value;                          \
  }
ANYWARP_LOAD(__ldg, *from)
ANYWARP_LOAD(__ldca, *from)
ANYWARP_LOAD(__ldcs, *from)
ANYWARP_LOAD(__ldlu, *from)
ANYWARP_LOAD(__ldcg, anywarp::detail::loadAfresh(from))
ANYWARP_LOAD(__ldcv, anywarp::detail::loadAfresh(from))
#undef ANYWARP_LOAD

#define ANYWARP_STORE(name)                                                        \
  template <class T>                                                               \
  ANYWARP_DEVICE void name(T* to, typename anywarp::detail::Identity<T>::Type value) { \
    *to = value;                                                                   \
  }
ANYWARP_STORE(__stwb)
ANYWARP_STORE(__stcg)
ANYWARP_STORE(__stcs)
ANYWARP_STORE(__stwt)
#undef ANYWARP_STORE

ANYWARP_DEVICE unsigned __isShared(const void* pointer) { return __anywarp_is_shared(pointer); }
ANYWARP_DEVICE unsigned __isLocal(const void* pointer) { return __anywarp_is_private(pointer); }
ANYWARP_DEVICE unsigned __isGlobal(const void* pointer) {
  return !__isShared(pointer) && !__isLocal(pointer);
}
