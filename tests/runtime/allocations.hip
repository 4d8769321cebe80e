// Each kind of memory, and what can be asked about an address.
#include <unistd.h>

#include "check.h"

__global__ void increment(int* value) { ++*value; }

static int typeOf(void* pointer) {
  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

static void onDevice() {
  char *plane, *start;
  size_t pitch, bytes;
  OK(hipMallocPitch(&plane, &pitch, 100, 3));
  OK(hipMemGetAddressRange((void**)&start, &bytes, plane + 50));
  TRUE(start == plane && pitch >= 100 && bytes == 3 * pitch);
  OK(hipFree(plane));
  EQ(typeOf(plane), hipMemoryTypeUnregistered);
  hipPitchedPtr volume;
  OK(hipMalloc3D(&volume, {100, 3, 5}));
  OK(hipMemPtrGetInfo(volume.ptr, &bytes));
  EQ(bytes, 15 * volume.pitch);
  OK(hipMemAllocPitch((void**)&plane, &pitch, 600, 2, 4));
  OK(hipPointerGetAttribute(&bytes, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, plane + 1));
  TRUE(pitch >= 600 && bytes == 2 * pitch);
  unsigned type;
  hipPointer_attribute wanted[] = {HIP_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR};
  void* answers[] = {&type, &start};
  OK(hipDrvPointerGetAttributes(2, wanted, answers, plane + 9));
  TRUE(type == hipMemoryTypeDevice && start == plane);
}

static void expectReachable(int* onHost) {
  int* mapped;
  EQ(typeOf(onHost), hipMemoryTypeHost);
  OK(hipHostGetDevicePointer(&mapped, onHost, 0));
  *onHost = 1;
  increment<<<1, 1>>>(mapped);
  EQ(fetch(onHost), 2);
}

static void onHost() {
  int* pinned[3];
  unsigned flags;
  OK(hipMallocHost(&pinned[0], 4)), OK(hipHostMalloc(&pinned[1], 4));
  OK(hipHostAlloc(&pinned[2], 4, hipHostMallocPortable));
  for (int* each : pinned) expectReachable(each);
  OK(hipHostGetFlags(&flags, pinned[2]));
  TRUE(flags & hipHostMallocPortable);
  OK(hipFreeHost(pinned[0])), OK(hipHostFree(pinned[1]));
  EQ(typeOf(pinned[0]) + typeOf(pinned[1]), hipMemoryTypeUnregistered);
  alignas(4096) static int own[1024];
  OK(hipHostRegister(own, sizeof own, 0));
  expectReachable(own);
  OK(hipHostUnregister(own));
  EQ(typeOf(own), hipMemoryTypeUnregistered);
}

static void managed() {
  constexpr size_t kHalf = 1 << 16;
  char* memory;
  OK(hipMallocManaged(&memory, 2 * kHalf));
  auto ask = [&](hipMemRangeAttribute attribute, size_t bytes) {
    int answer = 99;
    OK(hipMemRangeGetAttribute(&answer, 4, attribute, memory, bytes));
    return answer;
  };
  OK(hipStreamAttachMemAsync(0, memory, 0, hipMemAttachGlobal));
  OK(hipMemAdvise(memory, kHalf, hipMemAdviseSetReadMostly, 0));
  EQ(ask(hipMemRangeAttributeReadMostly, kHalf), 1);
  EQ(ask(hipMemRangeAttributeReadMostly, 2 * kHalf), 0);
  OK(hipMemPrefetchAsync(memory, kHalf, 0));
  EQ(ask(hipMemRangeAttributeLastPrefetchLocation, 2 * kHalf), hipInvalidDeviceId);
  OK(cudaMemPrefetchAsync(memory + kHalf, kHalf, 0));
  EQ(ask(hipMemRangeAttributeLastPrefetchLocation, 2 * kHalf), 0);
  OK(cudaMemAdvise(memory, kHalf, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  OK(hipMemAdvise(memory, kHalf, hipMemAdviseSetAccessedBy, 0));
  int preferred, users[2];
  hipMemRangeAttribute wanted[] = {hipMemRangeAttributePreferredLocation,
                                   hipMemRangeAttributeAccessedBy};
  void* answers[] = {&preferred, users};
  size_t sizes[] = {4, 8};
  OK(hipMemRangeGetAttributes(answers, sizes, wanted, 2, memory, kHalf));
  TRUE(preferred == hipCpuDeviceId && users[0] == 0 && users[1] == hipInvalidDeviceId);
  OK(hipFree(memory)), OK(hipMallocManaged(&memory, 2 * kHalf));
  EQ(ask(hipMemRangeAttributeReadMostly, kHalf), 0);
}

// One piece of memory, mapped twice in a row.
static void mapped() {
  int supported;
  OK(hipDeviceGetAttribute(&supported, hipDeviceAttributeVirtualMemoryManagementSupported, 0));
  hipMemAllocationProp properties = {hipMemAllocationTypePinned,
                                     {hipMemHandleTypePosixFileDescriptor},
                                     {hipMemLocationTypeDevice, 0}},
                       seen;
  size_t size;
  EQ(hipMemGetAllocationGranularity(&size, &properties, hipMemAllocationGranularityMinimum),
     supported ? hipSuccess : hipErrorNotSupported);
  if (!supported) return;
  char* start;
  int descriptor;
  hipMemGenericAllocationHandle_t handle, imported, retained;
  OK(hipMemAddressReserve((void**)&start, 2 * size, 0, nullptr, 0));
  EQ(hipMemCreate(&handle, size + 1, &properties, 0), hipErrorInvalidValue);
  OK(hipMemCreate(&handle, size, &properties, 0));
  OK(hipMemExportToShareableHandle(&descriptor, handle, hipMemHandleTypePosixFileDescriptor, 0));
  OK(hipMemImportFromShareableHandle(&imported, (void*)intptr_t(descriptor),
                                     hipMemHandleTypePosixFileDescriptor));
  close(descriptor);
  OK(hipMemMap(start, size, 0, handle, 0));
  EQ(hipMemMap(start, size, 0, imported, 0), hipErrorInvalidValue);
  EQ(hipMemMap(start + 2 * size, size, 0, imported, 0), hipErrorInvalidValue);
  OK(hipMemMap(start + size, size, 0, imported, 0));
  OK(hipMemRelease(handle)), OK(hipMemRelease(imported));
  EQ(hipMemGetAllocationPropertiesFromHandle(&seen, handle), hipErrorInvalidValue);
  hipMemAccessDesc right = {properties.location, hipMemAccessFlagsProtReadWrite};
  OK(hipMemSetAccess(start, 2 * size, &right, 1));
  OK(hipMemsetD32(start + size - 4, 8, 2));
  increment<<<1, 1>>>((int*)start);
  EQ(fetch((int*)(start + size)), 9);
  OK(hipMemRetainAllocationHandle(&retained, start + 5));
  TRUE(retained == handle);
  OK(hipMemGetAllocationPropertiesFromHandle(&seen, retained));
  EQ(seen.requestedHandleType, hipMemHandleTypePosixFileDescriptor);
  EQ(hipMemAddressFree(start, 2 * size), hipErrorInvalidValue);
  OK(hipMemUnmap(start, 2 * size));
  EQ(hipMemset(start, 0, 4), hipErrorInvalidValue);
  OK(hipMemAddressFree(start, 2 * size));
}

int main() {
  onDevice(), onHost(), managed(), mapped();
  return finish();
}
