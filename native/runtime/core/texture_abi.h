// What a texture or surface handle points to in device memory. The runtime writes it, and the
// device library reads it.
#pragma once

#include <stdint.h>

namespace anywarp::texture {

constexpr int kMostLevels = 18;

// How the bits of a channel become the value that a kernel gets.
enum class Conversion : uint32_t { None, Half, Fraction, Srgb };

// In the order of cudaTextureAddressMode.
enum class Edge : uint32_t { Wrap, Clamp, Mirror, Border };

struct Level {
  char* start;
  uint64_t slice;
  uint32_t pitch;
  int32_t size[3];  // The third counts layers or faces, where there are any.
  // Keeps the bits of a normalised coordinate that a GPU keeps, of 23 after the point.
  int32_t precision[3];
};

struct Descriptor {
  uint32_t texelBytes, channelBytes, channels;
  uint32_t isSigned, isFloat;
  Conversion conversion;
  uint32_t isLinear, isNormalized, isSeamless, blendsLevels;
  Edge edges[3];
  uint32_t border[4];  // As `load` in the device library would return a texel.
  float levelBias, lowestLevel, highestLevel;
  const float* srgb;  // The value of each byte.
  Level levels[kMostLevels];
};

}  // namespace anywarp::texture
