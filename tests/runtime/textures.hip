// Texture and surface objects under HIP's names. The conformance programs check the filter.
#include "check.h"

__global__ void paint(hipSurfaceObject_t surface) {
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  surf3Dwrite(make_short2(-x, 10 * y + z), surface, 4 * x, y, z, hipBoundaryModeZero);
}
__global__ void readVolume(hipTextureObject_t texture, int2* out) {
  tex3D(out, texture, 1.5f, 0.5f, 9.0f);
}
__global__ void readLevel(hipTextureObject_t texture, float* out) {
  *out = tex1DLod<float>(texture, 0.5f, 1);
}
__global__ void readPlane(hipTextureObject_t texture, float* out) {
  *out = tex2D<float>(texture, 1, 1);
}

__global__ void readLine(hipTextureObject_t texture, float x, float* out) {
  *out = tex1D<float>(texture, x);
}

static void* out;

static void volume() {
  hipResourceDesc resource = {}, seen;
  hipArray_t& array = resource.res.array.array;
  HIP_ARRAY3D_DESCRIPTOR shape = {2, 2, 3, HIP_AD_FORMAT_SIGNED_INT16, 2, hipArraySurfaceLoadStore};
  OK(hipArray3DCreate(&array, &shape));
  hipChannelFormatDesc format, wanted = hipCreateChannelDesc<short2>();
  OK(hipGetChannelDesc(&format, array));
  TRUE(!memcmp(&format, &wanted, sizeof format));
  hipSurfaceObject_t surface;
  hipTextureObject_t texture;
  hipTextureDesc sampling = {};
  sampling.addressMode[2] = hipAddressModeClamp;
  OK(hipCreateSurfaceObject(&surface, &resource));
  OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
  OK(hipGetTextureObjectResourceDesc(&seen, texture));
  OK(hipGetTextureObjectTextureDesc(&(sampling = {}), texture));
  TRUE(seen.res.array.array == array && sampling.addressMode[2] == hipAddressModeClamp);
  paint<<<1, dim3(3, 3, 4)>>>(surface);
  readVolume<<<1, 1>>>(texture, (int2*)out);
  // The kernels may not have run yet.
  OK(hipDestroySurfaceObject(surface)), OK(hipDestroyTextureObject(texture));
  EQ(hipGetTextureObjectResourceDesc(&seen, texture), hipErrorInvalidValue);
  int2 texel = fetch((int2*)out);
  TRUE(texel.x == -1 && texel.y == 2);
  for (int i = 0; i < 1100; i++) {
    OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    OK(hipDestroyTextureObject(texture));
  }
  OK(hipFreeArray(array));
  EQ(hipGetChannelDesc(&format, array), hipErrorInvalidHandle);
}

static void shapes() {
  hipChannelFormatDesc format = hipCreateChannelDesc(32, 0, 0, 0, hipChannelFormatKindFloat);
  hipArray_t array;
  hipExtent extent;
  unsigned flags;
  OK(hipMallocArray(&array, &format, 5));
  OK(hipArrayGetInfo(nullptr, &extent, nullptr, array));
  TRUE(extent.width == 5 && extent.height == 0);
  OK(hipMalloc3DArray(&array, &format, {5, 0, 2}, hipArrayLayered));
  OK(hipArrayGetInfo(nullptr, &extent, &flags, array));
  TRUE(extent.depth == 2 && flags == hipArrayLayered);

  hipResourceDesc resource = {hipResourceTypeMipmappedArray};
  hipMipmappedArray_t& mipmap = resource.res.mipmap.mipmap;
  HIP_ARRAY3D_DESCRIPTOR shape = {5, 3, 0, HIP_AD_FORMAT_FLOAT, 1};
  OK(hipMipmappedArrayCreate(&mipmap, &shape, 10));
  OK(hipGetMipmappedArrayLevel(&array, mipmap, 2));
  EQ(hipGetMipmappedArrayLevel(&array, mipmap, 3), hipErrorInvalidValue);
  OK(hipMallocMipmappedArray(&mipmap, &format, {4, 0, 0}, 2));
  OK(hipGetMipmappedArrayLevel(&array, mipmap, 1));
  float level[] = {3, 4};
  OK(hipMemcpyHtoA(array, 0, level, sizeof level));
  hipTextureDesc sampling = {};
  sampling.normalizedCoords = 1, sampling.maxMipmapLevelClamp = 1;
  hipTextureObject_t texture;
  OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
  readLevel<<<1, 1>>>(texture, (float*)out);
  EQ(fetch((float*)out), 4);
  OK(hipFreeMipmappedArray(mipmap));
  EQ(hipMemcpyHtoA(array, 0, level, 4), hipErrorInvalidHandle);
}

static void pitchedMemory() {
  hipResourceDesc resource = {hipResourceTypePitch2D};
  auto& plane = resource.res.pitch2D;
  plane.desc = hipCreateChannelDesc<float>(), plane.width = plane.height = 2;
  OK(hipMallocPitch(&plane.devPtr, &plane.pitchInBytes, 8, 2));
  float texels[] = {4, 8, 16, 32};
  OK(hipMemcpy2D(plane.devPtr, plane.pitchInBytes, texels, 8, 8, 2, hipMemcpyHostToDevice));
  hipTextureDesc sampling = {};
  sampling.filterMode = hipFilterModeLinear;
  hipTextureObject_t texture;
  OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
  readPlane<<<1, 1>>>(texture, (float*)out);
  EQ(fetch((float*)out), 15);
}

// The value is a GPU's, which keeps 22 bits of a normalised coordinate at this width.
static void wideLine() {
  static float ramp[40000];
  for (int i = 0; i < 40000; i++) ramp[i] = i;
  hipResourceDesc resource = {};
  hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  OK(hipMallocArray(&resource.res.array.array, &format, 40000));
  OK(hipMemcpyHtoA(resource.res.array.array, 0, ramp, sizeof ramp));
  hipTextureDesc sampling = {};
  sampling.addressMode[0] = hipAddressModeWrap;
  sampling.filterMode = hipFilterModeLinear, sampling.normalizedCoords = 1;
  hipTextureObject_t texture;
  OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
  readLine<<<1, 1>>>(texture, 0x1.5ba29cp-1f, (float*)out);
  EQ(fetch((float*)out) * 256, 6952575);
}

int main() {
  OK(hipMalloc(&out, 8));
  volume(), shapes(), pitchedMemory(), wideLine();
  return finish();
}
