// Texture and surface reads in software, with the arithmetic of NVIDIA's texture units: positions
// and weights are fixed point with 8 bits after the point, and a filtered value is rounded once.
#include "core/texture_abi.h"
#include "library.h"

using namespace anywarp::texture;

extern "C" float __log2f(float);

namespace {

#define INLINE __attribute__((always_inline)) inline
#define EACH_CHANNEL _Pragma("unroll") for (uint32_t c = 0; c < 4; c++)

constexpr int kOne = 256;
// What the header's functions pass as `shape` and `options`.
constexpr int kVolume = 1, kCube = 2;
constexpr int kWantsFloats = 1, kHasLevel = 2;

struct Texel {
  uint32_t bits[4];
};

struct Place {
  int x, y, z;
};

INLINE float asFloat(uint32_t bits) { return __builtin_bit_cast(float, bits); }
INLINE uint32_t asBits(float value) { return __builtin_bit_cast(uint32_t, value); }
INLINE int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}
INLINE float clamp(float value, float low, float high) {
  return __builtin_fminf(__builtin_fmaxf(value, low), high);
}
INLINE bool isOutside(int index, int size) { return uint32_t(index) >= uint32_t(size); }

INLINE const Descriptor& descriptorAt(uint64_t handle) {
  return *reinterpret_cast<const Descriptor*>(handle);
}

INLINE char* addressOf(const Level& level, int64_t byte, int y, int z) {
  return level.start + byte + uint64_t(uint32_t(y)) * level.pitch + uint32_t(z) * level.slice;
}

INLINE uint32_t widenHalf(uint32_t half) {
  uint32_t magnitude = (half & 0x7fff) << 13;
  uint32_t wide =
      magnitude >= 0x7c00 << 13 ? magnitude | 0x7f800000 : asBits(asFloat(magnitude) * 0x1p112f);
  return wide | (half & 0x8000) << 16;
}

template <class Channel>
INLINE Texel loadAs(const Descriptor& t, const char* address) {
  constexpr int kSpare = 32 - 8 * sizeof(Channel);
  Texel texel;
  EACH_CHANNEL {
    bool exists = c == 0 || c < t.channels;
    uint32_t bits = reinterpret_cast<const Channel*>(address)[exists ? c : 0];
    if (kSpare && t.isSigned) bits = int32_t(bits << kSpare) >> kSpare;
    texel.bits[c] = exists ? bits : 0;
  }
  return texel;
}

// Each channel as a 32-bit integer or float.
INLINE Texel load(const Descriptor& t, const char* address) {
  if (t.channelBytes == 4) return loadAs<uint32_t>(t, address);
  if (t.channelBytes == 1) return loadAs<uint8_t>(t, address);
  Texel texel = loadAs<uint16_t>(t, address);
  if (t.isFloat) EACH_CHANNEL texel.bits[c] = widenHalf(texel.bits[c]);
  return texel;
}

INLINE Texel loadOrBorder(const Descriptor& t, const Level& level, Place at) {
  bool outside = isOutside(at.x, level.size[0]) || isOutside(at.y, level.size[1]) ||
                 isOutside(at.z, level.size[2]);
  if (outside) at = {0, 0, 0};
  Texel texel = load(t, addressOf(level, uint32_t(at.x) * t.texelBytes, at.y, at.z));
  EACH_CHANNEL texel.bits[c] = outside ? t.border[c] : texel.bits[c];
  return texel;
}

INLINE float fraction(int value, uint32_t bits) {
  return __builtin_fmaxf(float(value) / float((1 << bits) - 1), -1);
}

INLINE void deliver(const Descriptor& t, Texel texel, int options, uint32_t* out) {
  if (options & kWantsFloats && t.conversion >= Conversion::Fraction) EACH_CHANNEL {
      bool isColour = t.conversion == Conversion::Srgb && c < 3;
      texel.bits[c] = asBits(isColour ? t.srgb[texel.bits[c]]
                                      : fraction(texel.bits[c], 8 * t.channelBytes - t.isSigned));
    }
  EACH_CHANNEL out[c] = texel.bits[c];
}

// A coordinate in 512ths of a texel, rounded down.
INLINE int positionOf(const Descriptor& t, const Level& level, int axis, float coordinate) {
  if (!t.isNormalized) {
    coordinate = coordinate == coordinate ? clamp(coordinate, -0x1p21f, 0x1p21f) : 0;
    return int(__builtin_floorf(coordinate * 512));
  }
  Edge edge = t.edges[axis];
  int period = edge == Edge::Wrap ? (1 << 23) - 1 : edge == Edge::Mirror ? (1 << 24) - 1 : -1;
  if (period != -1) coordinate -= 2 * __builtin_truncf(coordinate / 2);
  coordinate = coordinate == coordinate ? clamp(coordinate, -2.0f, 2.0f) : 0;
  int fixed = int(__builtin_floorf(coordinate * 0x1p23f)) & period & level.precision[axis];
  return int64_t(fixed) * level.size[axis] >> 14;
}

// Where an index leads. A repeating coordinate is at most one texel out of its first period.
INLINE int indexOf(const Descriptor& t, const Level& level, int axis, int index) {
  int size = level.size[axis];
  Edge edge = t.edges[axis];
  int wrapped = index < 0 ? index + size : index >= size ? index - size : index;
  int mirrored = index >= size ? 2 * size - 1 - index : index;
  index = edge == Edge::Wrap ? wrapped : edge == Edge::Mirror ? mirrored : index;
  return edge == Edge::Border ? index : clamp(index, 0, size - 1);
}

// The two texels that a filter reads along one axis, and the weight of the second.
struct Span {
  int first, second, weight;
};

INLINE Span spanOf(const Descriptor& t, const Level& level, int axis, float coordinate,
                   bool isLinear, bool leavesFace = false) {
  int position = positionOf(t, level, axis, coordinate);
  int fixed = isLinear ? ((position + 1) >> 1) - kOne / 2 : position >> 9 << 8, first = fixed >> 8;
  if (leavesFace) return {first, first + 1, fixed & (kOne - 1)};
  return {indexOf(t, level, axis, first), indexOf(t, level, axis, first + 1), fixed & (kOne - 1)};
}

// Divides a weight between two texels, and returns the share of one.
INLINE int shareOf(int weight, const Span& span, bool second, int tieBreak = kOne / 2) {
  int upper = (weight * span.weight + tieBreak) >> 8;
  return second ? upper : weight - upper;
}

INLINE int cornerWeight(int weight, const Span& x, const Span& y, int corner) {
  return shareOf(shareOf(weight, x, corner & 1), y, corner & 2, kOne / 2 - 1 + (corner & 1));
}

template <class Number>
struct OnFace {
  Number across, down, distance;
  int face;
};

template <class Number>
INLINE OnFace<Number> project(Number x, Number y, Number z) {
  Number sizeX = x < 0 ? -x : x, sizeY = y < 0 ? -y : y, sizeZ = z < 0 ? -z : z;
  if (sizeZ >= sizeX && sizeZ >= sizeY) return {z < 0 ? -x : x, -y, sizeZ, 4 + (z < 0)};
  if (sizeY >= sizeX) return {x, y < 0 ? -z : z, sizeY, 2 + (y < 0)};
  return {x < 0 ? z : -z, -y, sizeX, x < 0};
}

// The texel that lies one step past an edge of a cube's face.
INLINE Place aroundEdge(Place at, int size) {
  if (!isOutside(at.x, size) && !isOutside(at.y, size)) return at;
  int face = at.z % 6, sign = face % 2 ? -1 : 1;
  int across = 2 * at.x + 1 - size, down = 2 * at.y + 1 - size, out = sign * size;
  OnFace<int> next = face < 2   ? project(out, -down, -sign * across)
                     : face < 4 ? project(across, out, sign * down)
                                : project(sign * across, -down, out);
  auto index = [&](int offset) { return clamp((offset + size) >> 1, 0, size - 1); };
  return {index(next.across), index(next.down), at.z - face + next.face};
}

// No texel lies past a cube's corner, so the other three share its weight.
INLINE int seamlessWeight(int weight, const Span& x, const Span& y, int size, int corner) {
  int own = cornerWeight(weight, x, y, corner);
  if (!(x.first < 0 || x.second >= size) || !(y.first < 0 || y.second >= size)) return own;
  int missing = (x.first >= 0) + 2 * (y.first >= 0), spare = cornerWeight(weight, x, y, missing);
  return corner == missing ? 0
                           : own + ((corner ^ missing) == 3 ? spare - spare / 3 * 2 : spare / 3);
}

// Sums of texels times weights. A double holds them exactly.
struct Blend {
  INLINE void add(const Descriptor& t, Texel texel, int weight) {
    EACH_CHANNEL {
      uint32_t bits = texel.bits[c];
      bool isColour = t.conversion == Conversion::Srgb && c < 3;
      if (isColour) bits = asBits(t.srgb[bits]);
      // Subnormals count as zero, and a texel without weight may even be infinite.
      float value = !t.isFloat && !isColour ? float(int(bits))
                    : bits & 0x7f800000     ? asFloat(bits)
                                            : 0;
      sums[c] += double(weight ? value : 0) * weight;
    }
  }

  // Integer channels are filtered to 16 bits, and floats to their own precision, ties away from 0.
  INLINE float result(const Descriptor& t, uint32_t c) const {
    if (t.isFloat || (t.conversion == Conversion::Srgb && c < 3)) {
      double value = sums[c] * ((1 + 0x1p-50) / kOne);
      if (t.conversion != Conversion::Half || !(__builtin_fabs(value) < 0x1p16)) return value;
      uint64_t power = __builtin_bit_cast(uint64_t, value) & 0x7ffull << 52;
      double shift = __builtin_fmax(__builtin_bit_cast(double, power), 0x1p-14) * 0x1.8p42;
      return value + shift - shift;
    }
    int sum = int(sums[c]);
    int wide = t.channelBytes == 2 ? (sum + 128) >> 8
               : t.isSigned        ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3)
                                   : sum + ((sum + 128) >> 8);
    return fraction(wide, 16 - t.isSigned);
  }

  double sums[4] = {};
};

struct Request {
  int shape;
  float x, y, z;
  int layer;
};

INLINE Span depthOf(const Descriptor& t, const Level& level, const Request& request,
                    bool isLinear) {
  if (request.shape == kVolume) return spanOf(t, level, 2, request.z, isLinear);
  return {request.layer, request.layer, 0};
}

INLINE void blendLevel(const Descriptor& t, const Level& level, const Request& request, int weight,
                       Blend& blend) {
  bool isSeamless = request.shape == kCube && t.isSeamless;
  Span x = spanOf(t, level, 0, request.x, t.isLinear, isSeamless);
  Span y = spanOf(t, level, 1, request.y, t.isLinear, isSeamless);
  Span z = depthOf(t, level, request, t.isLinear);
#pragma nounroll
  for (int corner = 0; corner < (request.shape == kVolume ? 8 : 4); corner++) {
    Place at = {corner & 1 ? x.second : x.first, corner & 2 ? y.second : y.first,
                corner & 4 ? z.second : z.first};
    int plane = shareOf(weight, z, corner & 4), own = cornerWeight(plane, x, y, corner);
    if (isSeamless) {
      own = seamlessWeight(plane, x, y, level.size[0], corner);
      at = aroundEdge(at, level.size[0]);
    }
    blend.add(t, loadOrBorder(t, level, at), own);
  }
}

INLINE int layerOf(const Descriptor& t, uint32_t layer, int faces) {
  uint32_t last = t.levels[0].size[2] / faces - 1;
  return (layer < last ? layer : last) * faces;
}

}  // namespace

ANYWARP_LIBRARY void __anywarp_texture_fetch(uint64_t handle, int index, int options,
                                             uint32_t* out) {
  const Descriptor& t = descriptorAt(handle);
  bool outside = isOutside(index, t.levels[0].size[0]);
  Texel texel = load(t, t.levels[0].start + uint64_t(uint32_t(outside ? 0 : index)) * t.texelBytes);
  EACH_CHANNEL texel.bits[c] = outside ? 0 : texel.bits[c];
  deliver(t, texel, options, out);
}

ANYWARP_LIBRARY void __anywarp_texture_sample(uint64_t handle, int shape, float x, float y, float z,
                                              int layer, float detail, int options, uint32_t* out) {
  const Descriptor& t = descriptorAt(handle);
  Request request = {shape, x, y, z, layerOf(t, layer, shape == kCube ? 6 : 1)};
  if (shape == kCube) {
    OnFace<float> on = project(x, y, z);
    float distance = on.distance == 0 ? 1 : on.distance;
    request.x = (on.across / distance + 1) / 2, request.y = (on.down / distance + 1) / 2;
    request.layer += on.face;
  }
  float wanted = options & kHasLevel ? clamp(detail + t.levelBias, t.lowestLevel, t.highestLevel)
                                     : t.lowestLevel;
  int fixed = int(wanted * kOne);
  if (!(options & kWantsFloats && (t.isLinear | t.blendsLevels))) {
    const Level& level = t.levels[(fixed + kOne / 2) >> 8];
    Place at = {spanOf(t, level, 0, request.x, false).first,
                spanOf(t, level, 1, request.y, false).first,
                depthOf(t, level, request, false).first};
    return deliver(t, loadOrBorder(t, level, at), options, out);
  }
  if (!t.blendsLevels) fixed = (fixed + kOne / 2) & -kOne;
  int upper = fixed & (kOne - 1);
  Blend blend;
#pragma nounroll
  for (int step = 0; step <= (upper != 0); step++)
    blendLevel(t, t.levels[(fixed >> 8) + step], request, step ? upper : kOne - upper, blend);
  EACH_CHANNEL out[c] = asBits(blend.result(t, c));
}

// The level of detail at which a step along each of two gradients covers one texel at most.
ANYWARP_LIBRARY float __anywarp_texture_detail(uint64_t handle, const float* first,
                                               const float* second) {
  const Level& level = descriptorAt(handle).levels[0];
  auto squared = [&](const float* step) {
    float x = step[0] * level.size[0], y = step[1] * level.size[1], z = step[2] * level.size[2];
    return x * x + y * y + z * z;
  };
  return __log2f(__builtin_fmaxf(squared(first), squared(second))) / 2;
}

ANYWARP_LIBRARY void __anywarp_texture_gather(uint64_t handle, float x, float y, int channel,
                                              int options, uint32_t* out) {
  const Descriptor& t = descriptorAt(handle);
  Span across = spanOf(t, t.levels[0], 0, x, true), down = spanOf(t, t.levels[0], 1, y, true);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    Place at = {i == 1 || i == 2 ? across.second : across.first, i < 2 ? down.second : down.first,
                0};
    uint32_t all[4];
    deliver(t, loadOrBorder(t, t.levels[0], at), options, all);
    out[i] = channel == 0 ? all[0] : channel == 1 ? all[1] : channel == 2 ? all[2] : all[3];
  }
}

// Past the edge, `boundary` chooses between null, the nearest element and an address that faults.
ANYWARP_LIBRARY void* __anywarp_surface_address(uint64_t handle, int bytes, int x, int y, int z,
                                                int boundary) {
  constexpr int kZero = 0, kClamp = 1;
  const Descriptor& t = descriptorAt(handle);
  const Level& level = t.levels[0];
  int lastX = (level.size[0] * int(t.texelBytes) - bytes) & -bytes;
  Place near = {clamp(x, 0, lastX), clamp(y, 0, level.size[1] - 1), clamp(z, 0, level.size[2] - 1)};
  bool isInside = near.x == x && near.y == y && near.z == z;
  if (lastX >= 0 && (isInside || boundary == kClamp))
    return addressOf(level, near.x & -bytes, near.y, near.z);
  return reinterpret_cast<void*>(boundary == kZero ? 0 : 16);
}
