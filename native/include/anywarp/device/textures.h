// Texture and surface functions. The device library does their work.
#pragma once

#include <anywarp/channels.h>

// Bundles hold calls to these, so their types and the constants below never change.
extern "C" {
__device__ void __anywarp_texture_fetch(cudaTextureObject_t texture, int index, int options,
                                        unsigned* texel);
__device__ void __anywarp_texture_sample(cudaTextureObject_t texture, int shape, float x, float y,
                                         float z, int layer, float detail, int options,
                                         unsigned* texel);
__device__ void __anywarp_texture_gather(cudaTextureObject_t texture, float x, float y, int channel,
                                         int options, unsigned* texel);
__device__ float __anywarp_texture_detail(cudaTextureObject_t texture, const float* first,
                                          const float* second);
__device__ void* __anywarp_surface_address(cudaSurfaceObject_t surface, int bytes, int x, int y,
                                           int z, int boundary);
}

namespace anywarp {
namespace detail {

// A line is a plane that is read at y = 0.
enum { kPlane = 0, kVolume = 1, kCube = 2 };
enum { kWantsFloats = 1, kHasLevel = 2 };

template <class T>
struct Texel {
  using Channel = typename Channels<T>::Type;
  static_assert(Channels<T>::kind != cudaChannelFormatKindNone,
                "a texel has 1, 2 or 4 floats, or integers of up to 32 bits");
  static constexpr int options = Channels<T>::kind == cudaChannelFormatKindFloat ? kWantsFloats : 0;

  __device__ T value() const {
    Channel channels[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
      channels[i] = options ? Channel(__builtin_bit_cast(float, bits[i])) : Channel(bits[i]);
    T made;
    __builtin_memcpy(&made, channels, sizeof made);
    return made;
  }

  unsigned bits[4];
};

template <class T>
ANYWARP_DEVICE T sample(cudaTextureObject_t texture, int shape, float x, float y, float z,
                        int layer, int options = 0, float level = 0) {
  Texel<T> texel;
  __anywarp_texture_sample(texture, shape, x, y, z, layer, level, options | texel.options,
                           texel.bits);
  return texel.value();
}

template <class T>
ANYWARP_DEVICE T fetch(cudaTextureObject_t texture, int index) {
  Texel<T> texel;
  __anywarp_texture_fetch(texture, index, texel.options, texel.bits);
  return texel.value();
}

template <class T>
ANYWARP_DEVICE T gather(cudaTextureObject_t texture, float x, float y, int channel) {
  Texel<T> texel;
  __anywarp_texture_gather(texture, x, y, channel, texel.options, texel.bits);
  return texel.value();
}

struct Gradient {
  __device__ Gradient(float step) : steps{step, 0, 0} {}
  __device__ Gradient(float2 step) : steps{step.x, step.y, 0} {}
  __device__ Gradient(float4 step) : steps{step.x, step.y, step.z} {}
  float steps[3];
};

ANYWARP_DEVICE float levelFor(cudaTextureObject_t texture, Gradient first, Gradient second) {
  return __anywarp_texture_detail(texture, first.steps, second.steps);
}

template <class T>
ANYWARP_DEVICE T* elementOf(cudaSurfaceObject_t surface, int x, int y, int z, int boundary) {
  static_assert(sizeof(T) <= 16 && !(sizeof(T) & (sizeof(T) - 1)),
                "a surface's element has 1, 2, 4, 8 or 16 bytes");
  return static_cast<T*>(__anywarp_surface_address(surface, sizeof(T), x, y, z, boundary));
}

}  // namespace detail
}  // namespace anywarp

#define ANYWARP_LIST(...) __VA_ARGS__

// Each function returns its texel, and has a twin that stores it.
#define ANYWARP_TEXTURE(name, parameters, ...)                                            \
  template <class T>                                                                      \
  ANYWARP_DEVICE T name(cudaTextureObject_t texture, ANYWARP_LIST parameters) {           \
    return anywarp::detail::__VA_ARGS__;                                                  \
  }                                                                                       \
  template <class T>                                                                      \
  ANYWARP_DEVICE void name(T* to, cudaTextureObject_t texture, ANYWARP_LIST parameters) { \
    *to = anywarp::detail::__VA_ARGS__;                                                   \
  }

#define ANYWARP_SAMPLE(name, parameters, shape, ...)                                         \
  ANYWARP_TEXTURE(name, parameters, sample<T>(texture, anywarp::detail::shape, __VA_ARGS__)) \
  ANYWARP_TEXTURE(                                                                           \
      name##Lod, (ANYWARP_LIST parameters, float level),                                     \
      sample<T>(texture, anywarp::detail::shape, __VA_ARGS__, anywarp::detail::kHasLevel, level))

#define ANYWARP_SAMPLE_WITH_GRADIENTS(name, parameters, Step, shape, ...)                 \
  ANYWARP_SAMPLE(name, parameters, shape, __VA_ARGS__)                                    \
  ANYWARP_TEXTURE(                                                                        \
      name##Grad, (ANYWARP_LIST parameters, Step first, Step second),                     \
      sample<T>(texture, anywarp::detail::shape, __VA_ARGS__, anywarp::detail::kHasLevel, \
                anywarp::detail::levelFor(texture, first, second)))

#define ANYWARP_SURFACE(name, parameters, ...)                                                   \
  template <class T>                                                                             \
  ANYWARP_DEVICE T name##read(cudaSurfaceObject_t surface, ANYWARP_LIST parameters,              \
                              cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {         \
    const T* element = anywarp::detail::elementOf<T>(surface, __VA_ARGS__, boundary);            \
    return boundary != cudaBoundaryModeZero || element ? *element : T();                         \
  }                                                                                              \
  template <class T>                                                                             \
  ANYWARP_DEVICE void name##read(T* to, cudaSurfaceObject_t surface, ANYWARP_LIST parameters,    \
                                 cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {      \
    const T* element = anywarp::detail::elementOf<T>(surface, __VA_ARGS__, boundary);            \
    *to = boundary != cudaBoundaryModeZero || element ? *element : T();                          \
  }                                                                                              \
  template <class T>                                                                             \
  ANYWARP_DEVICE void name##write(T value, cudaSurfaceObject_t surface, ANYWARP_LIST parameters, \
                                  cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {     \
    T* element = anywarp::detail::elementOf<T>(surface, __VA_ARGS__, boundary);                  \
    if (boundary != cudaBoundaryModeZero || element) *element = value;                           \
  }

// clang-format off
ANYWARP_TEXTURE(tex1Dfetch, (int index), fetch<T>(texture, index))
ANYWARP_TEXTURE(tex2Dgather, (float x, float y, int channel = 0), gather<T>(texture, x, y, channel))
ANYWARP_SAMPLE_WITH_GRADIENTS(tex1D, (float x), float, kPlane, x, 0, 0, 0)
ANYWARP_SAMPLE_WITH_GRADIENTS(tex2D, (float x, float y), float2, kPlane, x, y, 0, 0)
ANYWARP_SAMPLE_WITH_GRADIENTS(tex3D, (float x, float y, float z), float4, kVolume, x, y, z, 0)
ANYWARP_SAMPLE_WITH_GRADIENTS(tex1DLayered, (float x, int layer), float, kPlane, x, 0, 0, layer)
ANYWARP_SAMPLE_WITH_GRADIENTS(tex2DLayered, (float x, float y, int layer), float2,
                              kPlane, x, y, 0, layer)
ANYWARP_SAMPLE(texCubemap, (float x, float y, float z), kCube, x, y, z, 0)
ANYWARP_SAMPLE(texCubemapLayered, (float x, float y, float z, int layer), kCube, x, y, z, layer)

ANYWARP_SURFACE(surf1D, (int x), x, 0, 0)
ANYWARP_SURFACE(surf2D, (int x, int y), x, y, 0)
ANYWARP_SURFACE(surf3D, (int x, int y, int z), x, y, z)
ANYWARP_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
ANYWARP_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
ANYWARP_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
ANYWARP_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), x, y, layerFace)
// clang-format on

#undef ANYWARP_LIST
#undef ANYWARP_TEXTURE
#undef ANYWARP_SAMPLE
#undef ANYWARP_SAMPLE_WITH_GRADIENTS
#undef ANYWARP_SURFACE
