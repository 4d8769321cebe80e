#include "core/status.h"
#include "core/transfer.h"
#include "entries.h"

namespace anywarp::api {
namespace {

Fill linear(void* to, uint32_t value, size_t count, unsigned valueBytes = 1) {
  return {rowsAt(to), {count * valueBytes}, value, valueBytes};
}

Fill planar(void* to, size_t pitch, int value, size_t width, size_t height) {
  require(height <= 1 || width <= pitch);
  return {rowsAt(to, pitch), {width, height}, uint32_t(value), 1};
}

Fill solid(cudaPitchedPtr to, int value, cudaExtent extent) {
  return {rowsAt(to, {}, extent), {extent.width, extent.height, extent.depth}, uint32_t(value), 1};
}

}  // namespace

void Memset(void* to, int value, size_t bytes) {
  submitFill(linear(to, value, bytes), nullptr, Blocking::Yes);
}

void MemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  submitFill(linear(to, value, bytes), stream, Blocking::No);
}

void Memset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  submitFill(planar(to, pitch, value, width, height), nullptr, Blocking::Yes);
}

void Memset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                   cudaStream_t stream) {
  submitFill(planar(to, pitch, value, width, height), stream, Blocking::No);
}

void Memset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  submitFill(solid(to, value, extent), nullptr, Blocking::Yes);
}

void Memset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  submitFill(solid(to, value, extent), stream, Blocking::No);
}

void MemsetD8(void* to, unsigned char value, size_t count) { Memset(to, value, count); }

void MemsetD16(void* to, unsigned short value, size_t count) {
  submitFill(linear(to, value, count, 2), nullptr, Blocking::Yes);
}

void MemsetD32(void* to, int value, size_t count) {
  submitFill(linear(to, value, count, 4), nullptr, Blocking::Yes);
}

void MemsetD8Async(void* to, unsigned char value, size_t count, cudaStream_t stream) {
  MemsetAsync(to, value, count, stream);
}

void MemsetD16Async(void* to, unsigned short value, size_t count, cudaStream_t stream) {
  submitFill(linear(to, value, count, 2), stream, Blocking::No);
}

void MemsetD32Async(void* to, int value, size_t count, cudaStream_t stream) {
  submitFill(linear(to, value, count, 4), stream, Blocking::No);
}

}  // namespace anywarp::api
