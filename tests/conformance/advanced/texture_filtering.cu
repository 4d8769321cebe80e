// Checks the filter's fixed-point weights in one to three dimensions, and how it rounds results.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

struct Point { float x, y, z; };

__global__ void sample(cudaTextureObject_t t, int dimensions, const Point *at, float4 *out) {
  Point p = at[blockIdx.x];
  out[blockIdx.x] = dimensions == 1   ? tex1D<float4>(t, p.x)
                    : dimensions == 2 ? tex2D<float4>(t, p.x, p.y)
                                      : tex3D<float4>(t, p.x, p.y, p.z);
}

static unsigned state = 1;
static unsigned next() { return (state = state * 1664525 + 1013904223) >> 8; }
static float fraction() { return next() / 16777216.0f; }

static std::vector<float4> run(const void *texels, cudaChannelFormatDesc format, cudaExtent size,
                               const cudaTextureDesc &desc, const std::vector<Point> &points) {
  cudaResourceDesc res = {};
  cudaMalloc3DArray(&res.res.array.array, &format, size);
  size_t height = size.height ? size.height : 1, bytes = format.x / 2;
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr((void *)texels, size.width * bytes, size.width, height);
  copy.dstArray = res.res.array.array;
  copy.extent = make_cudaExtent(size.width, height, size.depth ? size.depth : 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaTextureObject_t t = 0;
  if (int error = cudaCreateTextureObject(&t, &res, &desc, NULL)) printf("error %d\n", error);
  Point *at;
  float4 *out;
  std::vector<float4> results(points.size());
  cudaMalloc(&at, points.size() * sizeof *at), cudaMalloc(&out, points.size() * sizeof *out);
  cudaMemcpy(at, points.data(), points.size() * sizeof *at, cudaMemcpyHostToDevice);
  sample<<<points.size(), 1>>>(t, 1 + !!size.height + !!size.depth, at, out);
  cudaMemcpy(results.data(), out, points.size() * sizeof *out, cudaMemcpyDeviceToHost);
  return results;
}

static cudaTextureDesc filtered(cudaTextureAddressMode mode = cudaAddressModeClamp) {
  cudaTextureDesc desc = {};
  desc.addressMode[0] = desc.addressMode[1] = desc.addressMode[2] = mode;
  desc.filterMode = cudaFilterModeLinear;
  return desc;
}

static const cudaChannelFormatDesc floats = {32, 32, 32, 32, cudaChannelFormatKindFloat};

static void weights() {
  float corners[12][4] = {};
  for (int i = 0; i < 4; i++) corners[4 + i][i] = 256;
  std::vector<Point> points;
  for (int i = 0; i < 28; i++) points.push_back({0.5f + i / 2048.0f, 0, 0});
  printf("line:");
  for (float4 w : run(corners[4], floats, {2, 0, 0}, filtered(), points)) printf(" %g", w.y);
  points.clear();
  for (int i = 0; i < 240; i++) {
    unsigned keep = i < 160 ? 255 : i < 200 ? 248 : 252;
    points.push_back({0.5f + (next() & keep) / 256.0f, 0.5f + (next() & keep) / 256.0f, 0.5f + (next() & keep) / 256.0f});
  }
  auto plane = run(corners[4], floats, {2, 2, 0}, filtered(), points);
  auto near = run(corners[4], floats, {2, 2, 2}, filtered(), points);
  auto far = run(corners[0], floats, {2, 2, 2}, filtered(), points);
  printf("\n");
  for (size_t i = 0; i < points.size(); i++) {
    printf("%g %g %g", points[i].x * 256 - 128, points[i].y * 256 - 128, points[i].z * 256 - 128);
    for (float4 w : {plane[i], near[i], far[i]}) printf(" | %g %g %g %g", w.x, w.y, w.z, w.w);
    printf("\n");
  }
}

static void coordinates() {
  for (int width : {7, 1000, 12345, 100000})
    for (int mode = 0; mode < 3; mode++) {
      std::vector<float4> ramp(width);
      for (int i = 0; i < width; i++) ramp[i] = make_float4(i, 0, 0, 0);
      std::vector<Point> points;
      for (int i = 0; i < 16; i++) {
        float x = i < 8 ? float(next() % width) / width : fraction();
        points.push_back({mode == 1 || i % 2 ? x : x + int(next() % 7) - 3, 0, 0});
      }
      cudaTextureDesc desc = filtered((cudaTextureAddressMode)mode);
      desc.normalizedCoords = 1;
      auto smooth = run(ramp.data(), floats, {size_t(width), 0, 0}, desc, points);
      desc.filterMode = cudaFilterModePoint;
      auto nearest = run(ramp.data(), floats, {size_t(width), 0, 0}, desc, points);
      for (size_t i = 0; i < points.size(); i++)
        printf("width %d mode %d at %a: %.0f %.0f\n", width, mode, points[i].x, nearest[i].x, smooth[i].x * 256);
    }
}

static void edges() {
  float4 line[4] = {{1, 0, 0, 0}, {2, INFINITY, 0, 0}, {4, 0, NAN, 0}, {8, 0, 0, 1e-40f}};
  std::vector<Point> points;
  for (float x : {-1.25f, -0.25f, -1e-9f, 0.5f, 0.9999999f, 1.0f, 1.5f, 3.5f, 4.0f, 5.25f, 1e10f, -1e10f, INFINITY, -INFINITY, NAN})
    points.push_back({x, 0, 0});
  for (int variant = 0; variant < 16; variant++) {
    cudaTextureDesc desc = filtered((cudaTextureAddressMode)(variant & 3));
    desc.filterMode = (cudaTextureFilterMode)(variant >> 2 & 1), desc.normalizedCoords = variant >> 3;
    desc.borderColor[0] = 100;
    auto results = run(line, floats, {4, 0, 0}, desc, points);
    printf("variant %d:", variant);
    for (float4 v : results) printf(" %g", v.x);
    printf(" | %g %g %g\n", results[3].y, results[6].z, results[7].w);
  }
}

static void rounding() {
  std::vector<Point> points;
  for (int i = 0; i < 12; i++) points.push_back({0.5f + (i ? next() % 256 : 0) / 256.0f, 0.5f + (i > 5 ? next() % 256 : 0) / 256.0f, 0});
  for (Point p : points) printf("(%g %g)", p.x * 256 - 128, p.y * 256 - 128);
  printf("\n");
  for (int kind = 0; kind < 6; kind++) {
    int bits = kind < 2 ? 8 : kind < 5 ? 16 : 32;
    unsigned char texels[64];
    printf("kind %d texels", kind);
    for (int i = 0; i < 16; i++) {
      unsigned value = next() & (bits == 8 ? 0xff : kind == 4 ? 0xb7ff : 0xffff);
      if (kind == 4) value |= 0x2000;
      float real = (fraction() - 0.3f) * (i % 4 == 3 ? 1 << next() % 16 : 10);
      if (kind == 5) memcpy(&value, &real, 4);
      memcpy(texels + i * bits / 8, &value, bits / 8);
      printf(" %x", value);
    }
    printf("\n");
    cudaTextureDesc desc = filtered();
    desc.readMode = kind < 4 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaChannelFormatDesc format = {bits, bits, bits, bits, kind < 4 ? (cudaChannelFormatKind)(kind % 2) : cudaChannelFormatKindFloat};
    for (float4 v : run(texels, format, {2, 2, 0}, desc, points)) printf("  %a %a %a %a\n", v.x, v.y, v.z, v.w);
  }
}

int main() {
  weights(), coordinates(), edges(), rounding();
  printf("last error %d\n", (int)cudaGetLastError());
}
