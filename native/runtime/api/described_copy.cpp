// The copies whose ends a struct describes, in HIP and in the driver API.
#include "core/array.h"
#include "core/transfer.h"
#include "driver_entries.h"
#include "entries.h"

namespace anywarp {
namespace {

bool namesArray(cudaMemoryType type) { return type == cudaMemoryTypeArray; }
bool namesArray(CUmemorytype type) { return type == CU_MEMORYTYPE_ARRAY; }

template <class Type, class Address, class Handle>
Rows endOf(Type type, const void* host, Address device, Handle array, size_t pitch, size_t height,
           const cudaPos& corner, const Extent& extent) {
  if (namesArray(type)) return findArray(cudaArray_t(array))->window(corner, extent);
  require(type != 0);
  void* start = int(type) == cudaMemoryTypeHost ? const_cast<void*>(host) : (void*)device;
  if (pitch == 0) pitch = corner.x + extent.bytes;
  if (height == 0) height = corner.y + extent.height;
  return rowsAt({start, pitch, 0, height}, corner, {extent.bytes, extent.height, extent.depth});
}

template <class Plane>
void submitPlane(const Plane& c, cudaStream_t stream, Blocking blocking) {
  Extent extent = {c.WidthInBytes, c.Height};
  submitCopy({endOf(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, 0,
                    {c.dstXInBytes, c.dstY, 0}, extent),
              endOf(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, 0,
                    {c.srcXInBytes, c.srcY, 0}, extent),
              extent},
             cudaMemcpyDefault, stream, blocking);
}

template <class Volume>
void submitVolume(const Volume& c, cudaStream_t stream, Blocking blocking) {
  Extent extent = {c.WidthInBytes, c.Height, c.Depth};
  submitCopy({endOf(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, c.dstHeight,
                    {c.dstXInBytes, c.dstY, c.dstZ}, extent),
              endOf(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, c.srcHeight,
                    {c.srcXInBytes, c.srcY, c.srcZ}, extent),
              extent},
             cudaMemcpyDefault, stream, blocking);
}

}  // namespace

void api::MemcpyParam2D(const hip_Memcpy2D* copy) {
  submitPlane(given(copy), nullptr, Blocking::Yes);
}
void api::MemcpyParam2DAsync(const hip_Memcpy2D* copy, cudaStream_t stream) {
  submitPlane(given(copy), stream, Blocking::No);
}
void api::DrvMemcpy3D(const HIP_MEMCPY3D* copy) {
  submitVolume(given(copy), nullptr, Blocking::Yes);
}
void api::DrvMemcpy3DAsync(const HIP_MEMCPY3D* copy, cudaStream_t stream) {
  submitVolume(given(copy), stream, Blocking::No);
}
void driver::Memcpy2D(const CUDA_MEMCPY2D* copy) {
  submitPlane(given(copy), nullptr, Blocking::Yes);
}
void driver::Memcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  submitPlane(given(copy), stream, Blocking::No);
}
void driver::Memcpy3D(const CUDA_MEMCPY3D* copy) {
  submitVolume(given(copy), nullptr, Blocking::Yes);
}
void driver::Memcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  submitVolume(given(copy), stream, Blocking::No);
}

}  // namespace anywarp
