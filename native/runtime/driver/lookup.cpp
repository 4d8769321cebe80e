// cuGetProcAddress, and the calls that libcu++ makes through it.
#include <dlfcn.h>

#include <cstring>

#include "api/converted.h"
#include "core/driver_context.h"
#include "driver_entries.h"
#include "entries.h"

namespace anywarp::driver {
namespace {

// A search of the whole process might find NVIDIA's function of the same name.
void* ownExport(const std::string& name) {
  static void* const library = [] {
    Dl_info place;
    dladdr(reinterpret_cast<void*>(&ownExport), &place);
    return dlopen(place.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  }();
  return library ? dlsym(library, name.c_str()) : nullptr;
}

}  // namespace

void GetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                    CUdriverProcAddressQueryResult* found) {
  require(name && version <= CUDA_VERSION &&
          flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  std::string symbol = name;
  if (symbol == "cuStreamGetCtx" && version >= 12050) symbol += "_v2";
  given(function) = nullptr;
  if (symbol.compare(0, 2, "cu") == 0 && isupper(symbol[2])) {
    if (flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
      *function = ownExport(symbol + "_ptsz");
    if (!*function) *function = ownExport(symbol);
  }
  if (found)
    *found = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

// Every context of a device shares its streams, so the current one is as good as any.
void StreamGetCtx(CUstream stream, CUcontext* context) {
  Context& owner = findStream(stream)->context;
  CUcontext current = driver_contexts::current();
  bool suits = current && &driver_contexts::find(current)->context == &owner;
  given(context) = suits ? current : driver_contexts::primaryOf(owner);
}

void StreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  if (context) StreamGetCtx(stream, context);
  if (green) *green = nullptr;
}

void LaunchKernelEx(const CUlaunchConfig* configuration, CUfunction function, void** arguments,
                    void** extra) {
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  if (extra) fail(cudaErrorNotSupported, "cuLaunchKernelEx takes no `extra`; cuLaunchKernel does");
  const CUlaunchConfig& c = given(configuration);
  cudaLaunchConfig_t same = {dim3(c.gridDimX, c.gridDimY, c.gridDimZ),
                             dim3(c.blockDimX, c.blockDimY, c.blockDimZ),
                             c.sharedMemBytes,
                             c.hStream,
                             converted(c.attrs),
                             c.numAttrs};
  api::LaunchKernelExC(&same, function, arguments);
}

void KernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                        CUdevice device) {
  driver_contexts::push(driver_contexts::primaryOf(Context::at(device)));
  std::shared_ptr<void> restore(nullptr, [](void*) { driver_contexts::pop(); });
  api::FuncGetAttribute(value, converted(attribute), converted(kernel));
}

void PointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                          CUdeviceptr pointer) {
  api::DrvPointerGetAttributes(count, converted(attributes), values, converted(pointer));
  for (unsigned i = 0; i < count; i++) {
    if (attributes[i] != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) continue;
    unsigned& type = *static_cast<unsigned*>(values[i]);
    if (type == cudaMemoryTypeManaged) type = CU_MEMORYTYPE_DEVICE;
  }
}

void MemcpyBatchAsync(CUdeviceptr* to, CUdeviceptr* from, size_t* bytes, size_t count,
                      CUmemcpyAttributes* options, size_t*, size_t optionCount, CUstream stream) {
  require(to && from && bytes && (options || !optionCount));
  for (size_t i = 0; i < count; i++) MemcpyAsync(to[i], from[i], bytes[i], stream);
  for (size_t i = 0; i < optionCount; i++)
    if (options[i].srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL)
      return api::StreamSynchronize(stream);
}

void MemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type) {
  if (given(location).type != CU_MEM_LOCATION_TYPE_DEVICE || type != CU_MEM_ALLOCATION_TYPE_PINNED)
    fail(cudaErrorNotSupported, "only device memory has a default pool");
  api::DeviceGetDefaultMemPool(pool, location->id);
}

}  // namespace anywarp::driver
