#include "core/array.h"

#include <anywarp/driver/hip_types.h>

#include <algorithm>

#include "core/handles.h"
#include "core/memory.h"

namespace anywarp {
namespace {

auto& arrays() {
  static auto& table = *new HandleTable<cudaArray_t, Array>;
  return table;
}

auto& mipmaps() {
  static auto& table = *new HandleTable<cudaMipmappedArray_t, MipmappedArray>;
  return table;
}

bool hasLayers(unsigned flags) { return flags & (cudaArrayLayered | cudaArrayCubemap); }

void checkShape(const cudaExtent& extent, unsigned flags, const cudaDeviceProp& limits) {
  const auto& [width, height, depth] = extent;
  auto within = [&](size_t mostWidth, size_t mostHeight, size_t mostDepth) {
    return width <= mostWidth && height <= mostHeight && depth <= mostDepth;
  };
  auto withinEach = [&](const int (&most)[3]) { return within(most[0], most[1], most[2]); };
  require(width > 0 && flags < 2 * cudaArrayTextureGather);
  if (flags & cudaArrayTextureGather) require(height && !depth);
  if (flags & cudaArrayCubemap) {
    require(width == height && (flags & cudaArrayLayered ? depth && depth % 6 == 0 : depth == 6));
    require(within(limits.maxTextureCubemap, height, 6 * limits.maxTextureCubemapLayered[1]));
  } else if (flags & cudaArrayLayered) {
    require(depth && withinEach(limits.maxTexture2DLayered));
  } else if (depth) {
    require(height && (withinEach(limits.maxTexture3D) || withinEach(limits.maxTexture3DAlt)));
  } else {
    require(within(limits.maxTexture2D[0], limits.maxTexture2D[1], 0));
  }
}

void release(cudaArray_t handle) {
  std::shared_ptr<Array> array = findArray(handle);
  array->context.synchronize();
  arrays().remove(handle);
  memory::release(memory::find(array->start).value());
}

}  // namespace

size_t texelBytes(const cudaChannelFormatDesc& format) {
  const auto& [x, y, z, w, kind] = format;
  bool hasWidth = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  bool hasChannels = (y == x || (y == 0 && z == 0)) && z == w && (z == x || z == 0);
  require(hasWidth && hasChannels && unsigned(kind) < cudaChannelFormatKindNone,
          cudaErrorInvalidChannelDescriptor);
  return (x + y + z + w) / 8;
}

cudaChannelFormatDesc channelFormat(int format, unsigned channels) {
  require(channels == 1 || channels == 2 || channels == 4);
  auto made = [&](int bits, cudaChannelFormatKind kind) -> cudaChannelFormatDesc {
    return {bits, bits * (channels > 1), bits * (channels > 2), bits * (channels > 2), kind};
  };
  if (format >= HIP_AD_FORMAT_UNSIGNED_INT8 && format <= HIP_AD_FORMAT_UNSIGNED_INT32)
    return made(8 << (format - HIP_AD_FORMAT_UNSIGNED_INT8), cudaChannelFormatKindUnsigned);
  if (format >= HIP_AD_FORMAT_SIGNED_INT8 && format <= HIP_AD_FORMAT_SIGNED_INT32)
    return made(8 << (format - HIP_AD_FORMAT_SIGNED_INT8), cudaChannelFormatKindSigned);
  require(format == HIP_AD_FORMAT_HALF || format == HIP_AD_FORMAT_FLOAT);
  return made(format == HIP_AD_FORMAT_HALF ? 16 : 32, cudaChannelFormatKindFloat);
}

Extent Array::size() const {
  return {rowBytes(), std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
}

Rows Array::window(const cudaPos& corner, const Extent& wanted) const {
  auto fits = [](size_t first, size_t count, size_t all) {
    return first <= all && count <= all - first;
  };
  Extent whole = size();
  require(fits(corner.x, wanted.bytes, whole.bytes) &&
          fits(corner.y, wanted.height, whole.height) && fits(corner.z, wanted.depth, whole.depth));
  Rows rows = {start, whole.bytes, whole.bytes * whole.height};
  rows.start = rows.at(corner.y, corner.z) + corner.x;
  return rows;
}

Rows Array::run(size_t x, size_t y, size_t bytes) const {
  Rows rows = window({x, y, 0}, {0});
  require(bytes <= size_t(start + rows.slice - rows.start));
  return rows;
}

cudaArray_t createArray(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  auto array = std::make_shared<Array>(Array{Context::current(), format, extent, flags});
  size_t bytes = array->size().total();
  checkShape(extent, flags, array->context.device.properties());
  array->start = static_cast<char*>(memory::allocate(array->context, bytes, MemoryKind::Device));
  return arrays().add(array);
}

std::shared_ptr<Array> findArray(cudaArray_const_t handle) {
  std::shared_ptr<Array> array = arrays().find(const_cast<cudaArray_t>(handle));
  require(!array->lifetime.ended(), cudaErrorInvalidResourceHandle);
  return array;
}

void destroyArray(cudaArray_t handle) {
  require(!findArray(handle)->isLevel);
  release(handle);
}

cudaMipmappedArray_t createMipmappedArray(const cudaChannelFormatDesc& format, cudaExtent extent,
                                          unsigned levels, unsigned flags) {
  auto mipmap = std::make_shared<MipmappedArray>();
  auto halve = [](size_t& size) { return size > 1 && (size /= 2); };
  try {
    for (bool shrank = true; shrank && mipmap->levels.size() < std::max(levels, 1u);) {
      findArray(mipmap->levels.emplace_back(createArray(format, extent, flags)))->isLevel = true;
      shrank = halve(extent.width) | halve(extent.height);
      shrank |= !hasLayers(flags) && halve(extent.depth);
    }
  } catch (const Error&) {
    for (cudaArray_t level : mipmap->levels) release(level);
    throw;
  }
  return mipmaps().add(mipmap);
}

std::shared_ptr<MipmappedArray> findMipmappedArray(cudaMipmappedArray_const_t handle) {
  return mipmaps().find(const_cast<cudaMipmappedArray_t>(handle));
}

void destroyMipmappedArray(cudaMipmappedArray_t handle) {
  std::shared_ptr<MipmappedArray> mipmap = mipmaps().remove(handle);
  for (cudaArray_t level : mipmap->levels) release(level);
}

}  // namespace anywarp
