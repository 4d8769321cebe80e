#include "core/texture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "core/array.h"
#include "core/memory.h"
#include "core/texture_abi.h"
#include "core/transfer.h"

namespace anywarp {
namespace {

using namespace texture;

// Queued work may still read a destroyed descriptor, so they are freed in batches, after a wait.
constexpr size_t kMostRetired = 1024;

struct Stored {
  TextureObject object;
  Context* context;
  Lifetime lifetime;
  void* address;
};

struct Textures {
  std::mutex mutex;
  std::map<unsigned long long, Stored> live;
  std::vector<Stored> retired;

  const Stored& at(unsigned long long handle) const {
    auto found = live.find(handle);
    require(found != live.end() && !found->second.lifetime.ended());
    return found->second;
  }
};

Textures& textures() {
  static Textures& instance = *new Textures;
  return instance;
}

struct Image {
  Descriptor descriptor;
  float srgb[256];
};

Level levelOf(const Rows& rows, size_t width, size_t height, size_t depth) {
  Level level = {
      rows.start, rows.slice, uint32_t(rows.pitch), {int(width), int(height), int(depth)}, {}};
  for (int axis = 0; axis < 3; axis++)
    level.precision[axis] = level.size[axis] <= 8192 ? -4 : level.size[axis] <= 65536 ? -2 : -1;
  return level;
}

Level levelOf(const Array& array) {
  Extent size = array.size();
  return levelOf(array.window({}, size), array.extent.width, size.height, size.depth);
}

char* reachable(void* start, const cudaDeviceProp& limits) {
  require(memory::find(start) && uintptr_t(start) % limits.textureAlignment == 0);
  return static_cast<char*>(start);
}

struct Source {
  cudaChannelFormatDesc format;
  std::vector<Level> levels;
  bool isAlwaysNormalized = false;
};

Source sourceOf(const cudaResourceDesc& resource, const cudaDeviceProp& limits) {
  switch (resource.resType) {
    case cudaResourceTypeArray: {
      std::shared_ptr<Array> array = findArray(resource.res.array.array);
      return {array->format, {levelOf(*array)}, bool(array->flags & cudaArrayCubemap)};
    }
    case cudaResourceTypeMipmappedArray: {
      std::shared_ptr<MipmappedArray> mipmap = findMipmappedArray(resource.res.mipmap.mipmap);
      Source source = {findArray(mipmap->levels[0])->format, {}, true};
      for (cudaArray_t level : mipmap->levels) source.levels.push_back(levelOf(*findArray(level)));
      return source;
    }
    case cudaResourceTypeLinear: {
      const auto& [start, format, bytes] = resource.res.linear;
      size_t width = bytes / texelBytes(format);
      require(width <= size_t(limits.maxTexture1DLinear));
      return {format, {levelOf({reachable(start, limits)}, width, 1, 1)}};
    }
    case cudaResourceTypePitch2D: {
      const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
      const auto& most = limits.maxTexture2DLinear;
      require(width - 1 < size_t(most[0]) && height - 1 < size_t(most[1]) &&
              pitch <= size_t(most[2]));
      require(pitch % limits.texturePitchAlignment == 0 && width * texelBytes(format) <= pitch);
      return {format, {levelOf({reachable(start, limits), pitch}, width, height, 1)}};
    }
  }
  fail(cudaErrorInvalidValue);
}

float roundToBits(double value, int bits) {
  int exponent;
  double significand = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(significand, bits)), exponent - bits);
}

// A GPU's table holds 8 significant bits, and steps evenly at the dark end.
float srgbValue(int byte) {
  return byte <= 10 ? byte * 20 / 65536.0f
                    : roundToBits(std::pow((byte / 255.0 + 0.055) / 1.055, 2.4), 8);
}

uint32_t borderBits(const Descriptor& t, float colour) {
  int spare = 32 - 8 * t.channelBytes;
  if (t.conversion >= Conversion::Fraction) {
    float within = std::fmin(std::fmax(colour, -float(t.isSigned)), 1);
    int wide = std::lround(within * (t.isSigned ? 32767 : 65535));
    return wide >> (spare - 16);
  }
  if (t.conversion == Conversion::Half) colour = roundToBits(colour, 11);
  uint32_t bits;
  memcpy(&bits, &colour, sizeof bits);
  return t.isFloat    ? bits
         : t.isSigned ? uint32_t(int32_t(bits << spare) >> spare)
                      : bits << spare >> spare;
}

Descriptor describe(const TextureObject& object, const cudaDeviceProp& limits) {
  const cudaTextureDesc& sampling = object.sampling;
  auto [format, levels, isAlwaysNormalized] = sourceOf(object.resource, limits);
  Descriptor t = {};
  t.texelBytes = texelBytes(format), t.channelBytes = format.x / 8;
  t.channels = t.texelBytes / t.channelBytes;
  t.isSigned = format.f == cudaChannelFormatKindSigned;
  t.isFloat = format.f == cudaChannelFormatKindFloat;
  bool scales = sampling.readMode == cudaReadModeNormalizedFloat;
  require(!scales || t.channelBytes < 4, cudaErrorInvalidNormSetting);
  if (t.isFloat && t.channelBytes == 2) {
    t.conversion = Conversion::Half;
  } else if (scales) {
    bool isSrgb = sampling.sRGB && t.channelBytes == 1 && !t.isSigned;
    t.conversion = isSrgb ? Conversion::Srgb : Conversion::Fraction;
  }

  require(unsigned(sampling.filterMode | sampling.mipmapFilterMode | sampling.readMode) <= 1);
  t.isLinear = sampling.filterMode && object.resource.resType != cudaResourceTypeLinear;
  t.blendsLevels = sampling.mipmapFilterMode && levels.size() > 1;
  require(!(t.isLinear || t.blendsLevels) || t.isFloat || scales, cudaErrorInvalidFilterSetting);
  t.isNormalized = sampling.normalizedCoords || isAlwaysNormalized;
  t.isSeamless = sampling.seamlessCubemap && t.isLinear;
  for (int axis = 0; axis < 3; axis++) {
    Edge edge = Edge(sampling.addressMode[axis]);
    require(edge <= Edge::Border);
    bool clamps = sampling.seamlessCubemap || (!t.isNormalized && edge != Edge::Border);
    t.edges[axis] = clamps ? Edge::Clamp : edge;
  }
  for (uint32_t c = 0; c < t.channels; c++) t.border[c] = borderBits(t, sampling.borderColor[c]);

  auto existing = [last = levels.size() - 1.0f](float level) {
    return std::fmin(std::fmax(level, 0), last);
  };
  t.levelBias = sampling.mipmapLevelBias;
  t.highestLevel = existing(sampling.maxMipmapLevelClamp);
  t.lowestLevel = std::min<float>(existing(sampling.minMipmapLevelClamp), t.highestLevel);
  std::copy(levels.begin(), levels.end(), t.levels);
  return t;
}

}  // namespace

unsigned long long createTexture(const TextureObject& object) {
  Context& context = Context::current();
  Image image = {describe(object, context.device.properties()), {}};
  bool hasTable = image.descriptor.conversion == Conversion::Srgb;
  size_t bytes = hasTable ? sizeof image : sizeof image.descriptor;
  auto* address = static_cast<Image*>(memory::allocate(context, bytes, MemoryKind::Device));
  for (int byte = 0; hasTable && byte < 256; byte++) image.srgb[byte] = srgbValue(byte);
  image.descriptor.srgb = address->srgb;
  std::unique_ptr<Queue> queue = context.device.createQueue({false, false});
  queue->submit(Copy{rowsAt(address), rowsAt(&image), {bytes}});
  queue->synchronize();

  auto handle = reinterpret_cast<uintptr_t>(address);
  std::lock_guard lock(textures().mutex);
  textures().live.insert_or_assign(handle, Stored{object, &context, Lifetime(context), address});
  return handle;
}

TextureObject findTexture(unsigned long long handle) {
  std::lock_guard lock(textures().mutex);
  return textures().at(handle).object;
}

void destroyTexture(unsigned long long handle) {
  std::unique_lock lock(textures().mutex);
  textures().retired.push_back(textures().at(handle));
  textures().live.erase(handle);
  if (textures().retired.size() < kMostRetired) return;
  std::vector<Stored> batch = std::exchange(textures().retired, {});
  lock.unlock();
  std::set<Context*> drained;
  for (const Stored& each : batch) {
    if (drained.insert(each.context).second) each.context->drain();
    if (!each.lifetime.ended()) memory::release(memory::find(each.address).value());
  }
}

}  // namespace anywarp
