#include "api/converted.h"
#include "core/transfer.h"
#include "driver_entries.h"
#include "entries.h"
#include "graph/work.h"

namespace anywarp::driver {
namespace {

void fillPlane(CUdeviceptr to, size_t pitch, unsigned value, unsigned valueBytes, size_t width,
               size_t height) {
  if (width == 0 || height == 0) return;
  submitFill(graph::fillWork({(void*)to, pitch, value, valueBytes, width, height}).fill, nullptr,
             Blocking::Yes);
}

}  // namespace

void MemAlloc(CUdeviceptr* pointer, size_t bytes) {
  require(bytes > 0);
  api::Malloc(converted(pointer), bytes);
}

void PointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  api::PointerGetAttribute(value, converted(attribute), converted(pointer));
  if (attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) return;
  unsigned& type = *static_cast<unsigned*>(value);
  if (type == cudaMemoryTypeManaged) type = CU_MEMORYTYPE_DEVICE;
}

void Memcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  api::Memcpy(converted(to), converted(from), bytes, cudaMemcpyDefault);
}

void MemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  api::MemcpyAsync(converted(to), converted(from), bytes, cudaMemcpyDefault, stream);
}

void MemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  fillPlane(to, pitch, value, sizeof value, width, height);
}
void MemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  fillPlane(to, pitch, value, sizeof value, width, height);
}
void MemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  fillPlane(to, pitch, value, sizeof value, width, height);
}

void StreamWaitValue32(CUstream stream, CUdeviceptr at, cuuint32_t value, unsigned flags) {
  api::StreamWaitValue32(stream, converted(at), value, flags, UINT32_MAX);
}
void StreamWaitValue64(CUstream stream, CUdeviceptr at, cuuint64_t value, unsigned flags) {
  api::StreamWaitValue64(stream, converted(at), value, flags, UINT64_MAX);
}

}  // namespace anywarp::driver
