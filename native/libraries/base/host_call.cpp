#include "base/host_call.h"

namespace anywarp::library {

HostCall::HostCall(cudaStream_t stream, std::string name)
    : stream_(stream), name_(std::move(name)), isStaged_(!placeOf(stream).isHostMemory) {
  if (isStaged_ && isCapturing(stream))
    fail(cudaErrorStreamCaptureUnsupported,
         name_ + " cannot be captured in a graph on this device, where it runs on the host");
}

// After a failure, the stream may still be using the copies.
HostCall::~HostCall() {
  if (!copies_.empty()) cudaStreamSynchronize(stream_);
}

void HostCall::move(const Copy& copy, cudaMemcpyKind kind) {
  void *to = copy.host.get(), *from = copy.device;
  if (kind == cudaMemcpyHostToDevice) std::swap(to, from);
  // The program's pointer may be to pinned or managed memory.
  check(copy.columns == 1 || copy.pitch == copy.bytes
            ? cudaMemcpyAsync(to, from, copy.bytes * copy.columns, cudaMemcpyDefault, stream_)
            : cudaMemcpy2DAsync(to, copy.pitch, from, copy.pitch, copy.bytes, copy.columns,
                                cudaMemcpyDefault, stream_));
}

void* HostCall::stage(const void* device, Shape shape, size_t elementBytes, Access access) {
  void* given = const_cast<void*>(device);
  if (!isStaged_ || !device || shape.rows <= 0 || shape.columns <= 0) return given;
  Copy copy = {nullptr,
               given,
               shape.rows * elementBytes,
               size_t(shape.columns),
               shape.leading * elementBytes,
               access};
  copy.host.reset(new char[copy.pitch * (copy.columns - 1) + copy.bytes]);
  copies_.push_back(std::move(copy));
  if (access != Access::Out) move(copies_.back(), cudaMemcpyDeviceToHost);
  return copies_.back().host.get();
}

void* const* HostCall::stageEach(const void* const* device, int64_t count, Shape shape,
                                 size_t elementBytes, Access access) {
  auto pointers = static_cast<void**>(stage(device, {count}, sizeof(void*), Access::In));
  if (!isStaged_ || !device) return pointers;
  check(cudaStreamSynchronize(stream_));
  for (int64_t i = 0; i < count; i++) pointers[i] = stage(pointers[i], shape, elementBytes, access);
  return pointers;
}

void HostCall::run(std::function<void()> work) {
  enqueue(stream_, name_ + (isStaged_ ? ", on the host through staging copies" : ", on the host"),
          std::move(work));
  if (!isStaged_) return;
  // A copy from pageable memory reads it at once, so the results must be there.
  check(cudaStreamSynchronize(stream_));
  for (const Copy& copy : copies_)
    if (copy.access != Access::In) move(copy, cudaMemcpyHostToDevice);
  check(cudaStreamSynchronize(stream_));
  copies_.clear();
}

}  // namespace anywarp::library
