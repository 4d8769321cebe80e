#include "api/converted.h"
#include "core/array.h"
#include "driver_entries.h"
#include "entries.h"

namespace anywarp::driver {
namespace {

cudaResourceDesc inRuntimeTerms(const CUDA_RESOURCE_DESC& resource) {
  const auto& [array, mipmap, linear, plane] =
      std::tie(resource.res.array, resource.res.mipmap, resource.res.linear, resource.res.pitch2D);
  cudaResourceDesc same = {converted(resource.resType), {}, 0};
  if (same.resType == cudaResourceTypeArray) same.res.array = {converted(array.hArray)};
  if (same.resType == cudaResourceTypeMipmappedArray)
    same.res.mipmap = {converted(mipmap.hMipmappedArray)};
  if (same.resType == cudaResourceTypeLinear)
    same.res.linear = {converted(linear.devPtr), channelFormat(linear.format, linear.numChannels),
                       linear.sizeInBytes};
  if (same.resType == cudaResourceTypePitch2D)
    same.res.pitch2D = {converted(plane.devPtr), channelFormat(plane.format, plane.numChannels),
                        plane.width, plane.height, plane.pitchInBytes};
  return same;
}

cudaChannelFormatDesc formatOf(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) return resource.res.linear.desc;
  if (resource.resType == cudaResourceTypePitch2D) return resource.res.pitch2D.desc;
  if (resource.resType == cudaResourceTypeArray) return findArray(resource.res.array.array)->format;
  return findArray(findMipmappedArray(resource.res.mipmap.mipmap)->levels[0])->format;
}

}  // namespace

void TexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                     const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  cudaResourceDesc source = inRuntimeTerms(given(resource));
  cudaChannelFormatDesc format = formatOf(source);
  unsigned flags = given(sampling).flags;
  cudaTextureDesc same = {};
  for (int axis = 0; axis < 3; axis++)
    same.addressMode[axis] = converted(sampling->addressMode[axis]);
  for (int c = 0; c < 4; c++) same.borderColor[c] = sampling->borderColor[c];
  same.filterMode = converted(sampling->filterMode);
  same.mipmapFilterMode = converted(sampling->mipmapFilterMode);
  if (!(flags & CU_TRSF_READ_AS_INTEGER) && format.x < 32 && format.f != cudaChannelFormatKindFloat)
    same.readMode = cudaReadModeNormalizedFloat;
  same.normalizedCoords = bool(flags & CU_TRSF_NORMALIZED_COORDINATES);
  same.sRGB = bool(flags & CU_TRSF_SRGB);
  same.seamlessCubemap = bool(flags & CU_TRSF_SEAMLESS_CUBEMAP);
  same.mipmapLevelBias = sampling->mipmapLevelBias;
  same.minMipmapLevelClamp = sampling->minMipmapLevelClamp;
  same.maxMipmapLevelClamp = sampling->maxMipmapLevelClamp;
  api::CreateTextureObject(texture, &source, &same, converted(view));
}

void SurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  cudaResourceDesc source = inRuntimeTerms(given(resource));
  api::CreateSurfaceObject(surface, &source);
}

}  // namespace anywarp::driver
