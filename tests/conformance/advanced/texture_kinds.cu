// Checks layers, cubemaps, mipmaps, gathers, integer texels, sRGB and the boundary modes of surfaces.
#include <cstdio>
#include <vector>

static float *out;
static const cudaChannelFormatDesc oneFloat = {32, 0, 0, 0, cudaChannelFormatKindFloat};

template <class Read>
__global__ void each(Read read, cudaTextureObject_t t, float *out) { out[threadIdx.x] = read(t, (int)threadIdx.x); }

template <class Read>
static void show(const char *name, cudaTextureObject_t t, int count, Read read) {
  each<<<1, count>>>(read, t, out);
  printf("%s %d:", name, (int)cudaDeviceSynchronize());
  for (int i = 0; i < count; i++) printf(" %.9g", out[i]);
  printf("\n");
}

#define READER(Name, ...) struct Name { __device__ float operator()(cudaTextureObject_t t, int i) const { __VA_ARGS__; } };
READER(Layers1D, return tex1DLayered<float>(t, 1.25f, i - 2))
READER(Layers2D, return tex2DLayered<float>(t, 1.25f, 2.0f, i - 2))
READER(Faces, float s = i % 2 ? -1 : 1; int axis = i / 2; return texCubemap<float>(t, axis == 0 ? s : 0.75f, axis == 1 ? s : -0.25f, axis == 2 ? s : 0.25f))
READER(Ties, return texCubemap<float>(t, i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1))
READER(Seams, return texCubemap<float>(t, 1, 0.25f, 0.625f + i / 16.0f))
READER(FaceLayers, return texCubemapLayered<float>(t, 0.25f, -1, 0.75f, i))
READER(Levels, return tex2DLod<float>(t, 0.375f, 0.625f, i * 0.25f - 0.5f))
READER(Fine, return tex2DLod<float>(t, 0.5f, 0.5f, 1 + i / 1024.0f))
READER(Base, return tex2D<float>(t, 0.375f, 0.625f))
READER(Gradients, return tex2DGrad<float>(t, 0.5f, 0.5f, make_float2((1 << i) / 16.0f, 0), make_float2(0, 1 / 16.0f)))
READER(Gather, float4 v = tex2Dgather<float4>(t, 1.25f + i / 4 * 2.5f, 2.0f); return i % 4 == 0 ? v.x : i % 4 == 1 ? v.y : i % 4 == 2 ? v.z : v.w)
READER(Wider, float4 v = tex2D<float4>(t, 1.5f, 1.5f); return i == 0 ? v.x : i == 1 ? v.y : i == 2 ? v.z : v.w)
READER(FlatAs1D, return tex1D<float>(t, i + 0.25f))
READER(LineAs2D, return tex2D<float>(t, 1.5f, i * 0.5f - 1))
READER(Fetch, return tex1Dfetch<float>(t, i - 2))
READER(FetchInt, return tex1Dfetch<int>(t, i - 2))
READER(FetchByte, return tex1Dfetch<unsigned char>(t, i - 2))
READER(Bytes, float4 v = tex2D<float4>(t, i / 4 + 0.5f, 0.5f); return i % 4 == 0 ? v.x : i % 4 == 1 ? v.y : i % 4 == 2 ? v.z : v.w)
READER(ByteBorder, return tex2D<int>(t, i - 1.5f, 0.5f))
READER(SurfaceZero, return surf2Dread<float>(t, (i - 2) * 4, 1, cudaBoundaryModeZero))
READER(SurfaceClamp, return surf2Dread<float>(t, (i - 2) * 4, i - 1, cudaBoundaryModeClamp))
READER(SurfaceWide, return surf2Dread<float2>(t, i * 8, 1, cudaBoundaryModeClamp).y)
READER(SurfaceTrap, return surf2Dread<float>(t, 16, 1))

static void fill(cudaArray_t array, size_t width, size_t height, size_t depth, float first, float step = 1) {
  std::vector<float> texels(width * height * depth);
  for (size_t i = 0; i < texels.size(); i++) texels[i] = first + i * step;
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * 4, width, height);
  copy.dstArray = array, copy.extent = make_cudaExtent(width, height, depth), copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

static cudaResourceDesc numbered(size_t width, size_t height, size_t depth, unsigned flags) {
  cudaResourceDesc res = {};
  cudaMalloc3DArray(&res.res.array.array, &oneFloat, make_cudaExtent(width, height, depth), flags);
  fill(res.res.array.array, width, height ? height : 1, depth ? depth : 1, 1);
  return res;
}

static cudaTextureObject_t textureOf(const cudaResourceDesc &res, const cudaTextureDesc &desc) {
  cudaTextureObject_t t = 0;
  if (int error = cudaCreateTextureObject(&t, &res, &desc, NULL)) printf("error %d\n", error);
  return t;
}

int main() {
  cudaMallocManaged(&out, 256);
  cudaTextureDesc point = {}, smooth = {}, border = {};
  for (int i = 0; i < 3; i++) point.addressMode[i] = smooth.addressMode[i] = cudaAddressModeClamp, border.addressMode[i] = cudaAddressModeBorder;
  smooth.filterMode = border.filterMode = cudaFilterModeLinear;
  show("layers 1-D", textureOf(numbered(4, 0, 3, cudaArrayLayered), smooth), 7, Layers1D());
  show("layers 2-D", textureOf(numbered(4, 4, 3, cudaArrayLayered), border), 7, Layers2D());
  show("gather", textureOf(numbered(4, 4, 0, cudaArrayTextureGather), point), 8, Gather());
  show("wider", textureOf(numbered(4, 4, 0, 0), point), 4, Wider());
  show("plane as line", textureOf(numbered(4, 4, 0, 0), border), 4, FlatAs1D());
  show("line, border", textureOf(numbered(4, 0, 0, 0), border), 4, FlatAs1D());
  show("line as plane", textureOf(numbered(4, 0, 0, 0), border), 7, LineAs2D());

  cudaResourceDesc cube = numbered(4, 4, 6, cudaArrayCubemap);
  for (int variant = 0; variant < 5; variant++) {
    cudaTextureDesc desc = variant < 2 ? point : smooth;
    desc.normalizedCoords = variant > 0, desc.seamlessCubemap = variant == 4;
    if (variant == 3) desc.addressMode[0] = desc.addressMode[1] = cudaAddressModeWrap;
    show("faces", textureOf(cube, desc), 6, Faces());
    show("ties", textureOf(cube, desc), 27, Ties());
    show("seams", textureOf(cube, desc), 12, Seams());
  }
  cudaTextureDesc normalized = point;
  normalized.normalizedCoords = 1;
  show("face layers", textureOf(numbered(4, 4, 12, cudaArrayCubemap | cudaArrayLayered), normalized), 3, FaceLayers());

  cudaResourceDesc pyramid = {};
  pyramid.resType = cudaResourceTypeMipmappedArray;
  cudaMallocMipmappedArray(&pyramid.res.mipmap.mipmap, &oneFloat, make_cudaExtent(8, 8, 0), 4);
  for (int level = 0; level < 4; level++) {
    cudaArray_t array;
    cudaGetMipmappedArrayLevel(&array, pyramid.res.mipmap.mipmap, level);
    fill(array, 8 >> level, 8 >> level, 1, level * 1024);
  }
  for (int variant = 0; variant < 6; variant++) {
    cudaTextureDesc desc = normalized;
    desc.mipmapFilterMode = (cudaTextureFilterMode)(variant > 1);
    desc.maxMipmapLevelClamp = variant == 0 ? 0 : variant == 4 ? 2.25f : 10;
    if (variant == 3) desc.mipmapLevelBias = 0.75f;
    if (variant == 4) desc.minMipmapLevelClamp = 0.5f;
    if (variant == 5) desc.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t t = textureOf(pyramid, desc);
    show("levels", t, 17, Levels()), show("fine", t, 9, Fine()), show("base", t, 1, Base()), show("gradients", t, 6, Gradients());
  }

  unsigned char bytes[16] = {1, 127, 128, 129, 255, 10, 77, 200, 3, 64, 190, 254}, *linear;
  cudaMalloc(&linear, 16), cudaMemcpy(linear, bytes, 16, cudaMemcpyHostToDevice);
  cudaResourceDesc res = {};
  res.resType = cudaResourceTypeLinear, res.res.linear.devPtr = linear, res.res.linear.sizeInBytes = 5;
  cudaTextureDesc scaled = point;
  scaled.readMode = cudaReadModeNormalizedFloat;
  for (cudaChannelFormatKind kind : {cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned}) {
    res.res.linear.desc = cudaCreateChannelDesc(8, 0, 0, 0, kind);
    show("int", textureOf(res, point), 9, FetchInt()), show("byte", textureOf(res, point), 9, FetchByte());
    show("scaled", textureOf(res, scaled), 9, Fetch());
  }
  res = {};
  cudaChannelFormatDesc colour = cudaCreateChannelDesc<uchar4>();
  cudaMallocArray(&res.res.array.array, &colour, 3, 1);
  cudaMemcpy2DToArray(res.res.array.array, 0, 0, bytes, 12, 12, 1, cudaMemcpyHostToDevice);
  border.filterMode = cudaFilterModePoint, border.borderColor[0] = 0.3f;
  show("integer border", textureOf(res, border), 4, ByteBorder());
  border.readMode = cudaReadModeNormalizedFloat;
  show("scaled border", textureOf(res, border), 16, Bytes());
  scaled.sRGB = 1;
  show("sRGB", textureOf(res, scaled), 12, Bytes());

  cudaSurfaceObject_t surface;
  res = numbered(4, 4, 0, cudaArraySurfaceLoadStore);
  cudaCreateSurfaceObject(&surface, &res);
  show("surface zero", surface, 8, SurfaceZero()), show("surface clamp", surface, 8, SurfaceClamp());
  show("surface wide", surface, 4, SurfaceWide());
  each<<<1, 1>>>(SurfaceTrap(), surface, out);
  printf("surface trap %d\n", (int)cudaDeviceSynchronize());
}
