#include "core/array.h"

#include "core/transfer.h"
#include "entries.h"

namespace anywarp::api {
namespace {

Rows pitched(const void* start, size_t pitch, const Extent& extent) {
  require(extent.height <= 1 || extent.bytes <= pitch, cudaErrorInvalidPitchValue);
  return rowsAt(start, pitch);
}

Copy into(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, Extent extent) {
  return {findArray(to)->window({x, y, 0}, extent), pitched(from, pitch, extent), extent};
}

Copy outOf(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, Extent extent) {
  return {pitched(to, pitch, extent), findArray(from)->window({x, y, 0}, extent), extent};
}

void write(const Copy& copy, cudaMemcpyKind kind, cudaStream_t stream, Blocking blocking) {
  requireDirection(kind, cudaMemcpyHostToDevice);
  submitCopy(copy, kind, stream, blocking);
}

void read(const Copy& copy, cudaMemcpyKind kind, cudaStream_t stream, Blocking blocking) {
  requireDirection(kind, cudaMemcpyDeviceToHost);
  submitCopy(copy, kind, stream, blocking);
}

}  // namespace

cudaChannelFormatDesc CreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

void MallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                 size_t height, unsigned flags) {
  Malloc3DArray(array, format, {width, height, 0}, flags);
}

void Malloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                   unsigned flags) {
  given(array) = nullptr;
  *array = createArray(given(format), extent, flags);
}

void FreeArray(cudaArray_t array) {
  if (array) destroyArray(array);
}

void GetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  given(format) = findArray(array)->format;
}

void ArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                  cudaArray_t array) {
  std::shared_ptr<Array> found = findArray(array);
  if (format) *format = found->format;
  if (extent) *extent = found->extent;
  if (flags) *flags = found->flags;
}

void MallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                          cudaExtent extent, unsigned levels, unsigned flags) {
  given(mipmap) = nullptr;
  *mipmap = createMipmappedArray(given(format), extent, levels, flags);
}

void GetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  std::shared_ptr<MipmappedArray> found = findMipmappedArray(mipmap);
  require(level < found->levels.size());
  given(array) = found->levels[level];
}

void FreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (mipmap) destroyMipmappedArray(mipmap);
}

void Memcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                     size_t width, size_t height, cudaMemcpyKind kind) {
  write(into(to, x, y, from, pitch, {width, height}), kind, nullptr, Blocking::Yes);
}

void Memcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                          size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  write(into(to, x, y, from, pitch, {width, height}), kind, stream, Blocking::No);
}

void Memcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                       size_t width, size_t height, cudaMemcpyKind kind) {
  read(outOf(to, pitch, from, x, y, {width, height}), kind, nullptr, Blocking::Yes);
}

void Memcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                            size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  read(outOf(to, pitch, from, x, y, {width, height}), kind, stream, Blocking::No);
}

void Memcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                          size_t fromX, size_t fromY, size_t width, size_t height,
                          cudaMemcpyKind kind) {
  requireDirection(kind, cudaMemcpyDeviceToDevice);
  Rows source = findArray(from)->window({fromX, fromY, 0}, {width, height});
  Memcpy2DToArray(to, toX, toY, source.start, source.pitch, width, height, kind);
}

void MemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                   cudaMemcpyKind kind) {
  write({findArray(to)->run(x, y, bytes), rowsAt(from), {bytes}}, kind, nullptr, Blocking::Yes);
}

void MemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                        cudaMemcpyKind kind, cudaStream_t stream) {
  write({findArray(to)->run(x, y, bytes), rowsAt(from), {bytes}}, kind, stream, Blocking::No);
}

void MemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                     cudaMemcpyKind kind) {
  read({rowsAt(to), findArray(from)->run(x, y, bytes), {bytes}}, kind, nullptr, Blocking::Yes);
}

void MemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                          cudaMemcpyKind kind, cudaStream_t stream) {
  read({rowsAt(to), findArray(from)->run(x, y, bytes), {bytes}}, kind, stream, Blocking::No);
}

void MemcpyHtoA(cudaArray_t to, size_t offset, const void* from, size_t bytes) {
  MemcpyToArray(to, offset, 0, from, bytes, cudaMemcpyHostToDevice);
}

void MemcpyAtoH(void* to, cudaArray_t from, size_t offset, size_t bytes) {
  MemcpyFromArray(to, from, offset, 0, bytes, cudaMemcpyDeviceToHost);
}

void ArrayCreate(cudaArray_t* array, const HIP_ARRAY_DESCRIPTOR* shape) {
  const auto& [width, height, format, channels] = given(shape);
  HIP_ARRAY3D_DESCRIPTOR flat = {width, height, 0, format, channels, 0};
  Array3DCreate(array, &flat);
}

void Array3DCreate(cudaArray_t* array, const HIP_ARRAY3D_DESCRIPTOR* shape) {
  const auto& [width, height, depth, kind, channels, flags] = given(shape);
  cudaChannelFormatDesc format = channelFormat(kind, channels);
  Malloc3DArray(array, &format, {width, height, depth}, flags);
}

void MipmappedArrayCreate(cudaMipmappedArray_t* mipmap, const HIP_ARRAY3D_DESCRIPTOR* shape,
                          unsigned levels) {
  const auto& [width, height, depth, kind, channels, flags] = given(shape);
  cudaChannelFormatDesc format = channelFormat(kind, channels);
  MallocMipmappedArray(mipmap, &format, {width, height, depth}, levels, flags);
}

}  // namespace anywarp::api
