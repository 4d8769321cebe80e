#include "core/context.h"
#include "core/transfer.h"
#include "entries.h"

namespace anywarp::api {
namespace {

Copy linear(void* to, const void* from, size_t bytes) {
  return {rowsAt(to), rowsAt(from), {bytes}};
}

Copy planar(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
            size_t height) {
  require(height <= 1 || (width <= toPitch && width <= fromPitch), cudaErrorInvalidPitchValue);
  require(height == 0 || toPitch == 0 || width <= toPitch);
  return {rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height}};
}

}  // namespace

void Memcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  MemcpyWithStream(to, from, bytes, kind, nullptr);
}

void MemcpyWithStream(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                      cudaStream_t stream) {
  submitCopy(linear(to, from, bytes), kind, stream, Blocking::Yes);
}

void MemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                 cudaStream_t stream) {
  submitCopy(linear(to, from, bytes), kind, stream, Blocking::No);
}

void Memcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
              size_t height, cudaMemcpyKind kind) {
  submitCopy(planar(to, toPitch, from, fromPitch, width, height), kind, nullptr, Blocking::Yes);
}

void Memcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                   size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  submitCopy(planar(to, toPitch, from, fromPitch, width, height), kind, stream, Blocking::No);
}

void Memcpy3D(const cudaMemcpy3DParms* copy) {
  Copy checked = solidCopy(given(copy));
  submitCopy(checked, copy->kind, nullptr, Blocking::Yes);
}

void Memcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  Copy checked = solidCopy(given(copy));
  submitCopy(checked, copy->kind, stream, Blocking::No);
}

// It comes after all earlier work on both devices, and before all later work.
void MemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  for (int device : {toDevice, fromDevice}) Context::at(device).defaultStream->synchronize();
  MemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, nullptr);
  StreamSynchronize(nullptr);
}

void MemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                     cudaStream_t stream) {
  for (int device : {toDevice, fromDevice}) Context::at(device);
  MemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

void MemcpyHtoD(void* to, const void* from, size_t bytes) {
  Memcpy(to, from, bytes, cudaMemcpyHostToDevice);
}

void MemcpyDtoH(void* to, void* from, size_t bytes) {
  Memcpy(to, from, bytes, cudaMemcpyDeviceToHost);
}

void MemcpyDtoD(void* to, void* from, size_t bytes) {
  Memcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

void MemcpyHtoDAsync(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  MemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream);
}

void MemcpyDtoHAsync(void* to, void* from, size_t bytes, cudaStream_t stream) {
  MemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream);
}

void MemcpyDtoDAsync(void* to, void* from, size_t bytes, cudaStream_t stream) {
  MemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

void Memcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  for (int device : {given(copy).dstDevice, copy->srcDevice})
    Context::at(device).defaultStream->synchronize();
  Memcpy3DPeerAsync(copy, nullptr);
  StreamSynchronize(nullptr);
}

void Memcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  for (int device : {given(copy).dstDevice, copy->srcDevice}) Context::at(device);
  cudaMemcpy3DParms same = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                            copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
  Memcpy3DAsync(&same, stream);
}

}  // namespace anywarp::api
