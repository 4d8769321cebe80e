#include <cstdio>

#include "core/context.h"
#include "core/host_backed.h"
#include "entries.h"
#include "graph/capture.h"

namespace anywarp::api {
namespace {

template <class Access>
auto withPreferences(Access access) {
  Context& context = Context::current();
  std::lock_guard lock(context.preferencesMutex);
  return access(context.preferences);
}

size_t& limitIn(Preferences& preferences, cudaLimit limit) {
  require(size_t(limit) < preferences.limits.size(), cudaErrorUnsupportedLimit);
  return preferences.limits[limit];
}

}  // namespace

void GetDeviceCount(int* count) {
  given(count) = 0;
  *count = Context::count();
}

void GetDevice(int* device) { given(device) = Context::selected().ordinal; }
void SetDevice(int device) { Context::select(device); }

void ChooseDevice(int* device, const cudaDeviceProp* wanted) {
  auto suits = [&](int ordinal) {
    const cudaDeviceProp& has = Context::at(ordinal).device.properties();
    return has.totalGlobalMem >= given(wanted).totalGlobalMem &&
           has.multiProcessorCount >= wanted->multiProcessorCount;
  };
  given(device) = 0;
  for (int ordinal = Context::count() - 1; ordinal >= 0; ordinal--)
    if (suits(ordinal)) *device = ordinal;
}

void GetDeviceProperties(cudaDeviceProp* properties, int device) {
  given(properties) = Context::at(device).device.properties();
}

void DeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp& properties = Context::at(device).device.properties();
  switch (attribute) {
#define ANYWARP_CASE(name, number, field) \
  case name:                              \
    given(value) = properties.field;      \
    return;
    ANYWARP_DEVICE_ATTRIBUTES(ANYWARP_CASE)
#undef ANYWARP_CASE
    case cudaDevAttrVirtualMemoryManagementSupported:
    case cudaDevAttrHandleTypePosixFileDescriptorSupported:
      given(value) = isHostBacked(Context::at(device).device);
      return;
    case cudaDevAttrHandleTypeWin32HandleSupported:
    case cudaDevAttrGenericCompressionSupported:
    case cudaDevAttrHandleTypeFabricSupported:
    case cudaDevAttrMulticastSupported:
      given(value) = 0;
      return;
  }
  fail(cudaErrorInvalidValue);
}

void DeviceGetPCIBusId(char* id, int length, int device) {
  const cudaDeviceProp& at = Context::at(device).device.properties();
  require(id && length > 0);
  require(snprintf(id, length, "%04X:%02X:%02X.0", at.pciDomainID, at.pciBusID, at.pciDeviceID) <
          length);
}

void DeviceGetByPCIBusId(int* device, const char* id) {
  unsigned domain, bus, slot;
  require(id && sscanf(id, "%x:%x:%x", &domain, &bus, &slot) == 3);
  for (int ordinal = 0;; ordinal++) {
    const cudaDeviceProp& at = Context::at(ordinal).device.properties();
    if (at.pciDomainID == int(domain) && at.pciBusID == int(bus) && at.pciDeviceID == int(slot)) {
      given(device) = ordinal;
      return;
    }
  }
}

void DeviceSynchronize() {
  Context::select(Context::selected().ordinal);  // Makes its primary context current.
  capture::checkDeviceWait(Context::selected());
  Context::selected().synchronize();
}

void DeviceReset() { Context::selected().reset(); }

void SetDeviceFlags(unsigned flags) {
  unsigned schedule = flags & cudaDeviceScheduleMask;
  require(!(flags & ~cudaDeviceMask) && !(schedule & (schedule - 1)));
  withPreferences([&](Preferences& chosen) { chosen.flags = flags; });
}

void GetDeviceFlags(unsigned* flags) {
  withPreferences([&](Preferences& chosen) { given(flags) = chosen.flags | cudaDeviceMapHost; });
}

void DeviceSetLimit(cudaLimit limit, size_t value) {
  withPreferences([&](Preferences& chosen) {
    size_t& stored = limitIn(chosen, limit);
    Context::current().device.setLimit(limit, value);
    stored = value;
  });
}

void DeviceGetLimit(size_t* value, cudaLimit limit) {
  withPreferences([&](Preferences& chosen) { given(value) = limitIn(chosen, limit); });
}

void DeviceSetCacheConfig(cudaFuncCache preference) {
  require(unsigned(preference) <= cudaFuncCachePreferEqual);
  withPreferences([&](Preferences& chosen) { chosen.cache = preference; });
}

void DeviceGetCacheConfig(cudaFuncCache* preference) {
  withPreferences([&](Preferences& chosen) { given(preference) = chosen.cache; });
}

void DeviceSetSharedMemConfig(cudaSharedMemConfig bankSize) {
  require(unsigned(bankSize) <= cudaSharedMemBankSizeEightByte);
}

void DeviceGetSharedMemConfig(cudaSharedMemConfig* bankSize) {
  given(bankSize) = cudaSharedMemBankSizeFourByte;
}

void DeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = kGreatestPriority;
}

void DriverGetVersion(int* version) { given(version) = CUDART_VERSION; }
void RuntimeGetVersion(int* version) { given(version) = CUDART_VERSION; }
void ProfilerStart() {}
void ProfilerStop() {}

void CtxResetPersistingL2Cache() { Context::current(); }

void InitDevice(int device, unsigned deviceFlags, unsigned flags) {
  Context::at(device);
  if (flags & cudaInitDeviceFlagsAreValid) DevicePrimaryCtxSetFlags(device, deviceFlags);
}

}  // namespace anywarp::api
