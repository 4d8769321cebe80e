#include "base/device_array.h"

namespace anywarp::library {
namespace {

struct RelaxedCapture {
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }

  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
};

}  // namespace

DeviceArray::DeviceArray(const void* host, size_t bytes) : DeviceArray() {
  RelaxedCapture relaxed;
  check(cudaMalloc(&start_, bytes));
  cudaStream_t own;
  check(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
  cudaError_t code = cudaMemcpyAsync(start_, host, bytes, cudaMemcpyHostToDevice, own);
  if (!code) code = cudaStreamSynchronize(own);
  cudaStreamDestroy(own);
  check(code);
}

DeviceArray::~DeviceArray() {
  if (!start_) return;
  RelaxedCapture relaxed;
  cudaFree(start_);
}

}  // namespace anywarp::library
