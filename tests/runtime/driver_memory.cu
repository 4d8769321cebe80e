// The driver API's memory, arrays and textures.
#include <cuda.h>
#include <unistd.h>

#include "check.h"

__global__ void paint(CUsurfObject surface) { surf2Dwrite<unsigned char>(51, surface, 1, 0); }
__global__ void sample(CUtexObject texture, float* out) {
  *out = tex2D<float>(texture, 1.5f, 0.5f);
}

static CUdeviceptr device, source;
static const unsigned long long kBytes = 0x0807060504030201;

// The first eight bytes of `device`, which are then cleared.
static void expectBytes(unsigned long long wanted, int line) {
  unsigned long long seen = fetch((unsigned long long*)device);
  if (seen != wanted) printf("line %d: %llx\n", line, seen), failures++;
  OK(cuMemsetD8(device, 0, 8));
}
#define WRITES(wanted, ...) OK(__VA_ARGS__), expectBytes(wanted, __LINE__)

static void copies() {
  WRITES(0x0201, cuMemcpyHtoDAsync(device, &kBytes, 2, 0));
  WRITES(0x0302, cuMemcpyDtoD(device, source + 1, 2));
  WRITES(0x0302, cuMemcpyDtoDAsync(device, source + 1, 2, 0));
  WRITES(0x0201, cuMemcpy(device, CUdeviceptr(&kBytes), 2));
  WRITES(0x0302, cuMemcpyAsync(device, source + 1, 2, 0));
  short seen;
  OK(cuMemcpyDtoHAsync(&seen, source + 2, 2, 0));
  EQ(fetch(&seen), 0x0403);
  WRITES(0x0707, cuMemsetD8Async(device, 7, 2, 0));
  WRITES(0x00070007, cuMemsetD16(device, 7, 2));
  WRITES(0x00070007, cuMemsetD16Async(device, 7, 2, 0));
  WRITES(0x0700000007, cuMemsetD32Async(device, 7, 2, 0));
  WRITES(0x07000007, cuMemsetD2D8(device, 3, 7, 1, 2));
  WRITES(0x010700000107, cuMemsetD2D16(device, 4, 0x107, 1, 2));
  WRITES(0x0100000701000007, cuMemsetD2D32(device, 4, 0x1000007, 1, 2));

  CUDA_MEMCPY2D plane = {};
  plane.srcMemoryType = CU_MEMORYTYPE_HOST, plane.srcHost = &kBytes, plane.srcPitch = 2;
  plane.dstMemoryType = CU_MEMORYTYPE_UNIFIED, plane.dstDevice = device, plane.dstPitch = 4;
  plane.srcXInBytes = plane.WidthInBytes = 1, plane.Height = 2;
  WRITES(0x0400000002, cuMemcpy2D(&plane));
  WRITES(0x0400000002, cuMemcpy2DAsync(&plane, 0));

  CUarray array;
  CUDA_ARRAY3D_DESCRIPTOR shape = {2, 2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  OK(cuArray3DCreate(&array, &shape));
  CUDA_MEMCPY3D in = {}, out = {};
  in.srcMemoryType = out.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  in.dstMemoryType = out.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  in.dstArray = out.srcArray = array, in.srcDevice = source, out.dstDevice = device;
  in.WidthInBytes = in.Height = in.Depth = out.Depth = 2;
  out.WidthInBytes = out.Height = out.srcY = 1;
  OK(cuMemcpy3DAsync(&in, 0));
  WRITES(0x0703, cuMemcpy3D(&out));
  OK(cuArrayDestroy(array));
  EQ(cuMemcpy3D(&out), CUDA_ERROR_INVALID_HANDLE);
}

static unsigned typeOf(CUdeviceptr pointer) {
  unsigned type = 0;
  cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer);
  return type;
}

static void allocations() {
  CUdeviceptr pointer, start;
  size_t pitch, bytes, free, total;
  OK(cuMemGetInfo(&free, &total));
  TRUE(free > 0 && free <= total);
  OK(cuMemAllocPitch(&pointer, &pitch, 100, 2, 4));
  OK(cuMemGetAddressRange(&start, &bytes, pointer + 7));
  TRUE(start == pointer && bytes == 2 * pitch);
  unsigned flags;
  OK(cuMemAllocManaged(&pointer, 4, CU_MEM_ATTACH_GLOBAL));
  OK(cuPointerGetAttribute(&flags, CU_POINTER_ATTRIBUTE_IS_MANAGED, pointer));
  TRUE(flags && typeOf(pointer) == CU_MEMORYTYPE_DEVICE);
  void* pinned;
  OK(cuMemHostAlloc(&pinned, 4, CU_MEMHOSTALLOC_PORTABLE)), OK(cuMemHostGetFlags(&flags, pinned));
  OK(cuMemHostGetDevicePointer(&pointer, pinned, 0));
  TRUE(flags & CU_MEMHOSTALLOC_PORTABLE && typeOf(pointer) == CU_MEMORYTYPE_HOST);
  OK(cuMemFreeHost(pinned));
  EQ(typeOf(pointer), 0);
  alignas(4096) static char own[4096];
  OK(cuMemHostRegister(own, sizeof own, 0));
  EQ(typeOf(CUdeviceptr(own)), CU_MEMORYTYPE_HOST);
  OK(cuMemHostUnregister(own));
  EQ(typeOf(CUdeviceptr(own)), 0);

  CUmemoryPool pool;
  cuuint64_t amount = -1;
  OK(cuDeviceGetDefaultMemPool(&pool, 0));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &amount));
  OK(cuMemAllocAsync(&pointer, 4096, 0)), OK(cuMemFreeAsync(pointer, 0)), OK(cuCtxSynchronize());
  OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &amount));
  TRUE(amount >= 4096);
  OK(cuMemPoolTrimTo(pool, 0));
  OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &amount));
  EQ(amount, 0);
}

static void mapped() {
  constexpr auto kFile = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  int supported, descriptor;
  OK(cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  if (!supported) return;
  CUmemAllocationProp properties = {
      CU_MEM_ALLOCATION_TYPE_PINNED, kFile, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAccessDesc right = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle made, imported, retained;
  CUdeviceptr start;
  size_t size;
  OK(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemCreate(&made, size, &properties, 0));
  OK(cuMemExportToShareableHandle(&descriptor, made, kFile, 0));
  OK(cuMemImportFromShareableHandle(&imported, (void*)intptr_t(descriptor), kFile));
  close(descriptor);
  OK(cuMemAddressReserve(&start, size, 0, 0, 0));
  // What is written through one handle is there for the other.
  for (auto handle : {made, imported}) {
    OK(cuMemMap(start, size, 0, handle, 0)), OK(cuMemRelease(handle));
    OK(cuMemSetAccess(start, size, &right, 1));
    if (handle == made) OK(cuMemsetD32(start, 77, 1));
    EQ(fetch((int*)start), 77);
    OK(cuMemRetainAllocationHandle(&retained, (void*)start));
    OK(cuMemGetAllocationPropertiesFromHandle(&(properties = {}), retained));
    EQ(properties.requestedHandleTypes, kFile);
    OK(cuMemUnmap(start, size));
  }
  OK(cuMemAddressFree(start, size));
  EQ(cuMemAddressFree(start, size), CUDA_ERROR_INVALID_VALUE);
}

static void textures() {
  CUDA_RESOURCE_DESC resource = {};
  CUDA_ARRAY_DESCRIPTOR shape = {4, 1, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_TEXTURE_DESC sampling = {};
  CUsurfObject surface;
  CUtexObject texture;
  OK(cuArrayCreate(&resource.res.array.hArray, &shape));
  OK(cuMemcpyHtoA(resource.res.array.hArray, 0, &kBytes, 4));
  OK(cuSurfObjectCreate(&surface, &resource));
  OK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  paint<<<1, 1>>>(surface);
  sample<<<1, 1>>>(texture, (float*)device);
  EQ(fetch((float*)device), 0.2f);
  int texels;
  OK(cuMemcpyAtoH(&texels, resource.res.array.hArray, 0, 4));
  EQ(texels, 0x04033301);
  OK(cuSurfObjectDestroy(surface)), OK(cuTexObjectDestroy(texture));
  EQ(cuTexObjectDestroy(texture), CUDA_ERROR_INVALID_VALUE);

  CUmipmappedArray mipmap;
  CUarray level;
  CUDA_ARRAY3D_DESCRIPTOR pyramid = {8, 8, 0, CU_AD_FORMAT_HALF, 2};
  cudaExtent extent;
  OK(cuMipmappedArrayCreate(&mipmap, &pyramid, 3)), OK(cuMipmappedArrayGetLevel(&level, mipmap, 2));
  OK(cudaArrayGetInfo(nullptr, &extent, nullptr, cudaArray_t(level)));
  EQ(extent.height, 2);
  OK(cuMipmappedArrayDestroy(mipmap));
  EQ(cuMipmappedArrayGetLevel(&level, mipmap, 0), CUDA_ERROR_INVALID_HANDLE);
}

int main() {
  OK(cudaSetDevice(0));
  OK(cuMemAlloc(&device, 8)), OK(cuMemsetD8(device, 0, 8));
  OK(cuMemAlloc(&source, 8)), OK(cuMemcpyHtoD(source, &kBytes, 8));
  copies(), allocations(), mapped(), textures();
  return finish();
}
