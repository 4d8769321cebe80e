// Devices and contexts as the driver API sees them.
#include "core/driver_context.h"
#include "entries.h"

namespace anywarp::api {
namespace {

using namespace driver_contexts;

const cudaDeviceProp& propertiesOf(int device) { return Context::at(device).device.properties(); }
std::shared_ptr<DriverContext> primary(int device) { return find(primaryOf(Context::at(device))); }

}  // namespace

void Init(unsigned flags) {
  require(flags == 0);
  Context::count();
}

void DeviceGet(hipDevice_t* device, int ordinal) { given(device) = Context::at(ordinal).ordinal; }

void DeviceGetName(char* name, int length, hipDevice_t device) {
  require(name && length > 0);
  std::string_view whole = propertiesOf(device).name;
  name[whole.copy(name, length - 1)] = 0;
}

void DeviceGetUuid(cudaUUID_t* uuid, hipDevice_t device) {
  given(uuid) = propertiesOf(device).uuid;
}
void DeviceTotalMem(size_t* bytes, hipDevice_t device) {
  given(bytes) = propertiesOf(device).totalGlobalMem;
}

void DeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  given(major) = propertiesOf(device).major;
  given(minor) = propertiesOf(device).minor;
}

void CtxCreate(hipCtx_t* context, unsigned flags, hipDevice_t device) {
  require(context && !(flags & ~cudaDeviceMask));
  push(*context = create(Context::at(device), flags));
}

void CtxDestroy(hipCtx_t context) { destroy(context); }
void CtxGetCurrent(hipCtx_t* context) { given(context) = current(); }

void CtxSetCurrent(hipCtx_t context) {
  if (context) find(context);
  if (current()) pop();
  if (context) push(context);
}

void CtxPushCurrent(hipCtx_t context) { push(context); }

void CtxPopCurrent(hipCtx_t* context) {
  hipCtx_t popped = pop();
  if (context) *context = popped;
}

void DevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  given(context) = primaryOf(Context::at(device));
  primary(device)->retains++;
}

// The runtime API may still be using the device, so even the last release frees nothing.
void DevicePrimaryCtxRelease(hipDevice_t device) {
  require(primary(device)->retains > 0, cudaErrorDeviceUninitialized);
  if (--primary(device)->retains == 0) Context::at(device).device.flushOutput();
}

void DevicePrimaryCtxReset(hipDevice_t device) { Context::at(device).reset(); }

void DevicePrimaryCtxSetFlags(hipDevice_t device, unsigned flags) {
  require(!(flags & ~cudaDeviceMask));
  std::lock_guard lock(Context::at(device).preferencesMutex);
  Context::at(device).preferences.flags = flags;
}

void DevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags, int* active) {
  Context& context = Context::at(device);
  given(active) = primary(device)->retains > 0 || current() == primaryOf(context);
  std::lock_guard lock(context.preferencesMutex);
  given(flags) = context.preferences.flags;
}

}  // namespace anywarp::api
