#include "core/driver_context.h"
#include "driver/guard.h"
#include "driver_entries.h"
#include "entries.h"

namespace anywarp {
namespace {

struct ResultRow {
  int code;
  const char *name, *description;
};

constexpr ResultRow kResults[] = {
#include "driver_error_rows.inc"
};

const ResultRow* rowOf(int code) {
  for (const ResultRow& row : kResults)
    if (row.code == code) return &row;
  return nullptr;
}

int ordinalOf(CUcontext context) { return driver_contexts::find(context)->context.ordinal; }

}  // namespace

void requireDriverState(Needs needs) {
  require(needs == Needs::Nothing || Context::areOpen(), cudaErrorInitializationError);
  require(needs != Needs::CurrentContext || driver_contexts::current(),
          cudaErrorDeviceUninitialized);
}

// The two share their numbers, but the runtime tells more kinds of bad argument apart.
CUresult asDriverResult(cudaError_t code) {
  if (code == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  if (code == cudaErrorInsufficientDriver) return CUDA_ERROR_NO_DEVICE;
  return rowOf(code) ? CUresult(code) : CUDA_ERROR_INVALID_VALUE;
}

namespace driver {

void GetErrorName(CUresult error, const char** name) {
  given(name) = nullptr;
  *name = given(rowOf(error)).name;
}

void GetErrorString(CUresult error, const char** text) {
  given(text) = nullptr;
  *text = given(rowOf(error)).description;
}

void CtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  if (parameters && (parameters->numExecAffinityParams || parameters->cigParams))
    fail(cudaErrorNotSupported, "a context cannot have an affinity, or share a graphics queue");
  api::CtxCreate(context, flags, device);
}

void CtxGetFlags(unsigned* flags) {
  auto current = driver_contexts::find(driver_contexts::current());
  given(flags) = current->flags;
  int active;
  if (current->isPrimary) api::DevicePrimaryCtxGetState(current->context.ordinal, flags, &active);
}

void CtxGetApiVersion(CUcontext context, unsigned* version) {
  // It last changed with CUDA 3.2.
  constexpr unsigned kVersion = 3020;
  ordinalOf(context ? context : driver_contexts::current());
  given(version) = kVersion;
}

void CtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  api::DeviceEnablePeerAccess(ordinalOf(peer), flags);
}
void CtxDisablePeerAccess(CUcontext peer) { api::DeviceDisablePeerAccess(ordinalOf(peer)); }

void MemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                size_t bytes) {
  api::MemcpyPeer((void*)to, ordinalOf(toContext), (void*)from, ordinalOf(fromContext), bytes);
}

void MemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                     size_t bytes, CUstream stream) {
  api::MemcpyPeerAsync((void*)to, ordinalOf(toContext), (void*)from, ordinalOf(fromContext), bytes,
                       stream);
}

}  // namespace driver
}  // namespace anywarp
