// CUDA arrays. They are plain device memory with packed rows, which textures read in software.
#pragma once

#include "core/lifetime.h"

namespace anywarp {

// The bytes of one texel. Fails if CUDA has no such format.
size_t texelBytes(const cudaChannelFormatDesc& format);
// `format` is a CUarray_format or a hipArray_Format.
cudaChannelFormatDesc channelFormat(int format, unsigned channels);

struct Array {
  size_t rowBytes() const { return extent.width * texelBytes(format); }
  Extent size() const;
  // Its rows from `corner` on, whose x is in bytes. Fails unless `wanted` lies within the array.
  Rows window(const cudaPos& corner, const Extent& wanted) const;
  // `bytes` that run on from one row into the next.
  Rows run(size_t x, size_t y, size_t bytes) const;

  Context& context;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // As it was asked for: a dimension that the array lacks is zero.
  unsigned flags;
  char* start = nullptr;
  bool isLevel = false;
  Lifetime lifetime{context};
};

struct MipmappedArray {
  std::vector<cudaArray_t> levels;
};

cudaArray_t createArray(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);
std::shared_ptr<Array> findArray(cudaArray_const_t handle);
void destroyArray(cudaArray_t handle);

cudaMipmappedArray_t createMipmappedArray(const cudaChannelFormatDesc& format, cudaExtent extent,
                                          unsigned levels, unsigned flags);
std::shared_ptr<MipmappedArray> findMipmappedArray(cudaMipmappedArray_const_t handle);
void destroyMipmappedArray(cudaMipmappedArray_t handle);

}  // namespace anywarp
