// The channels of a texel's C++ type.
#pragma once

namespace anywarp {
namespace detail {

template <class T>
auto channelOf(T* vector, int) -> decltype(vector->x);
template <class T>
T channelOf(T* scalar, long);

template <class Channel>
struct KindOf {
  static constexpr cudaChannelFormatKind value = cudaChannelFormatKindNone;
};

#define ANYWARP_KIND(Channel, kind)                      \
  template <>                                            \
  struct KindOf<Channel> {                               \
    static constexpr cudaChannelFormatKind value = kind; \
  };
ANYWARP_KIND(char, char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
ANYWARP_KIND(signed char, cudaChannelFormatKindSigned)
ANYWARP_KIND(short, cudaChannelFormatKindSigned)
ANYWARP_KIND(int, cudaChannelFormatKindSigned)
ANYWARP_KIND(unsigned char, cudaChannelFormatKindUnsigned)
ANYWARP_KIND(unsigned short, cudaChannelFormatKindUnsigned)
ANYWARP_KIND(unsigned, cudaChannelFormatKindUnsigned)
ANYWARP_KIND(float, cudaChannelFormatKindFloat)
#undef ANYWARP_KIND

template <class T>
struct Channels {
  using Type = decltype(channelOf(static_cast<T*>(nullptr), 0));
  static constexpr int count = sizeof(T) / sizeof(Type);
  static constexpr cudaChannelFormatKind kind =
      count == 3 || count > 4 ? cudaChannelFormatKindNone : KindOf<Type>::value;
};

inline cudaChannelFormatDesc formatOf(int bits, int count, cudaChannelFormatKind kind) {
  if (kind == cudaChannelFormatKindNone) bits = 0;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

}  // namespace detail
}  // namespace anywarp
