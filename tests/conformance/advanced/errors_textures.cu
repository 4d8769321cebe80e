// Checks the error codes of arrays, textures, surfaces and memory pools.
#include <cstdint>
#include <cstdio>

#define SHOW(...) printf("%d %s\n", (int)(__VA_ARGS__), #__VA_ARGS__)

int main() {
  cudaChannelFormatDesc real = cudaCreateChannelDesc<float>(), whole = cudaCreateChannelDesc<int>(), small = cudaCreateChannelDesc<unsigned char>();
  cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat}, mixed = {32, 16, 0, 0, cudaChannelFormatKindSigned};
  cudaArray_t array, other;
  SHOW(cudaMallocArray(&array, &three, 4, 4));
  SHOW(cudaMallocArray(&array, &mixed, 4, 4));
  SHOW(cudaMallocArray(&array, &real, 0, 0));
  SHOW(cudaMallocArray(&array, &real, 1 << 20, 4));
  SHOW(cudaMalloc3DArray(&array, &real, make_cudaExtent(4, 0, 4)));
  SHOW(cudaMalloc3DArray(&array, &real, make_cudaExtent(4, 2, 6), cudaArrayCubemap));
  SHOW(cudaMalloc3DArray(&array, &real, make_cudaExtent(4, 4, 0), cudaArrayLayered));
  SHOW(cudaFreeArray(NULL));
  SHOW(cudaMallocArray(&array, &real, 4, 4));
  float host[64] = {};
  SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 1, host, 16, 16, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, cudaMemcpyDeviceToHost));

  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaResourceDesc res = {};
  cudaTextureDesc point = {}, smooth = {}, scaled = {};
  smooth.filterMode = cudaFilterModeLinear, scaled.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&texture, &res, &point, NULL));
  res.res.array.array = array;
  SHOW(cudaCreateTextureObject(&texture, &res, &scaled, NULL));
  SHOW(cudaCreateSurfaceObject(&surface, &res));
  cudaMallocArray(&other, &whole, 4, 4), res.res.array.array = other;
  SHOW(cudaCreateTextureObject(&texture, &res, &smooth, NULL));
  SHOW(cudaCreateTextureObject(&texture, &res, &scaled, NULL));
  cudaMallocArray(&other, &small, 4, 4), res.res.array.array = other;
  SHOW(cudaCreateTextureObject(&texture, &res, &smooth, NULL));
  char *memory;
  cudaMalloc(&memory, 4096);
  res.resType = cudaResourceTypeLinear, res.res.linear.desc = real, res.res.linear.sizeInBytes = 64;
  for (int offset : {4, 16, 256, 512}) res.res.linear.devPtr = memory + offset, SHOW(cudaCreateTextureObject(&texture, &res, &point, NULL));
  SHOW(cudaCreateTextureObject(&texture, &res, &smooth, NULL));
  SHOW(cudaCreateSurfaceObject(&surface, &res));
  res.res.linear.sizeInBytes = 1 << 24;
  SHOW(cudaCreateTextureObject(&texture, &res, &point, NULL));
  res.resType = cudaResourceTypePitch2D, res.res.pitch2D.width = res.res.pitch2D.height = 4;
  for (int pitch : {16, 32}) res.res.pitch2D.pitchInBytes = pitch, SHOW(cudaCreateTextureObject(&texture, &res, &point, NULL));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));

  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  uint64_t amount = 5;
  void *pointer = &amount;
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &amount));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &amount));
  SHOW(cudaMallocAsync(&pointer, 0, 0));
  SHOW(pointer == NULL);
  SHOW(cudaMallocAsync(&pointer, 1ull << 50, 0));
  SHOW(cudaFreeAsync(NULL, 0));
  SHOW(cudaFreeAsync(host, 0));
  SHOW(cudaFreeAsync(memory, 0));
  SHOW(cudaMallocAsync(&pointer, 100, 0));
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &amount);
  SHOW(amount);
  SHOW(cudaFree(pointer));
}
