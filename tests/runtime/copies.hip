// Every form of copy and fill moves the bytes that it names, and no others.
#include <numeric>

#include "check.h"

constexpr int kBytes = 64;
constexpr auto kIn = hipMemcpyHostToDevice, kOut = hipMemcpyDeviceToHost;
__device__ char symbol[kBytes];
static char *device, *second, ramp[kBytes], host[kBytes];

// The nonzero bytes in some memory, as place:value. It is then cleared.
static void expectBytes(char* memory, const char* wanted, int line) {
  char seen[kBytes], text[8 * kBytes] = "";
  OK(hipDeviceSynchronize());
  OK(hipMemcpy(seen, memory, kBytes, hipMemcpyDefault));
  for (int i = 0; i < kBytes; i++)
    if (seen[i]) sprintf(text + strlen(text), &" %d:%d"[!*text], i, seen[i]);
  if (strcmp(text, wanted)) printf("line %d: %s\n", line, text), failures++;
  memset(seen, 0, kBytes);
  OK(hipMemcpy(memory, seen, kBytes, hipMemcpyDefault));
}
#define WRITES(memory, wanted, ...) OK(__VA_ARGS__), expectBytes(memory, wanted, __LINE__)

static void linear() {
  const char* two = "0:1 1:2";
  WRITES(device, two, hipMemcpy_spt(device, ramp, 2, kIn));
  WRITES(device, two, hipMemcpyAsync(device, ramp, 2, kIn));
  WRITES(device, two, hipMemcpyAsync_spt(device, ramp, 2, kIn));
  WRITES(device, two, hipMemcpyWithStream(device, ramp, 2, kIn, 0));
  WRITES(device, two, hipMemcpyHtoD(device, ramp, 2));
  WRITES(device, two, hipMemcpyHtoDAsync(device, ramp, 2, 0));
  WRITES(device, two, hipMemcpyDtoD(device, second, 2));
  WRITES(device, two, hipMemcpyDtoDAsync(device, second, 2, 0));
  WRITES(device, two, hipMemcpyPeer(device, 0, second, 0, 2));
  WRITES(device, two, hipMemcpyPeerAsync(device, 0, second, 0, 2));
  WRITES(host, two, hipMemcpyDtoH(host, second, 2));
  WRITES(host, two, hipMemcpyDtoHAsync(host, second, 2, 0));

  char* address;
  size_t bytes;
  OK(hipGetSymbolAddress((void**)&address, symbol));
  OK(hipGetSymbolSize(&bytes, symbol));
  EQ(bytes, kBytes);
  WRITES(address, "3:1", hipMemcpyToSymbol(symbol, ramp, 1, 3));
  WRITES(address, "4:1", hipMemcpyToSymbol_spt(symbol, ramp, 1, 4, kIn));
  WRITES(address, "5:1", hipMemcpyToSymbolAsync(symbol, ramp, 1, 5, kIn));
  OK(hipMemcpyToSymbol(symbol, ramp, kBytes));
  WRITES(host, "0:4", hipMemcpyFromSymbol(host, symbol, 1, 3));
  WRITES(host, "0:5", hipMemcpyFromSymbol_spt(host, symbol, 1, 4, kOut));
  WRITES(host, "0:6", hipMemcpyFromSymbolAsync(host, symbol, 1, 5, kOut));
}

static void pitched() {
  const char *plane = "0:1 1:2 8:5 9:6", *volume = "25:1 41:9";
  WRITES(device, plane, hipMemcpy2D(device, 8, ramp, 4, 2, 2, kIn));
  WRITES(device, plane, hipMemcpy2D_spt(device, 8, ramp, 4, 2, 2, kIn));
  WRITES(device, plane, hipMemcpy2DAsync(device, 8, ramp, 4, 2, 2, kIn));
  hip_Memcpy2D flat = {};
  flat.srcMemoryType = hipMemoryTypeHost, flat.srcHost = ramp, flat.srcPitch = 4;
  flat.dstMemoryType = hipMemoryTypeDevice, flat.dstDevice = device, flat.dstPitch = 8;
  flat.WidthInBytes = flat.Height = 2;
  WRITES(device, plane, hipMemcpyParam2D(&flat));
  WRITES(device, plane, hipMemcpyParam2DAsync(&flat));

  hipMemcpy3DParms solid = {
      0, {}, {second, 4, 4, 2}, 0, {1, 1, 1}, {device, 8, 8, 2}, {1, 1, 2}, hipMemcpyDefault};
  WRITES(device, volume, hipMemcpy3D(&solid));
  WRITES(device, volume, hipMemcpy3D_spt(&solid));
  WRITES(device, volume, hipMemcpy3DAsync(&solid));
  hipMemcpy3DPeerParms peer = {0, {},          solid.srcPtr, 0, 0, solid.dstPos, solid.dstPtr,
                               0, solid.extent};
  WRITES(device, volume, hipMemcpy3DPeer(&peer));
  WRITES(device, volume, hipMemcpy3DPeerAsync(&peer));
  HIP_MEMCPY3D described = {};
  described.srcMemoryType = described.dstMemoryType = hipMemoryTypeDevice;
  described.srcDevice = second, described.srcPitch = 4, described.srcHeight = 2;
  described.dstDevice = device, described.dstPitch = 8, described.dstHeight = 2;
  described.dstXInBytes = described.dstY = described.dstZ = 1;
  described.WidthInBytes = described.Height = 1, described.Depth = 2;
  WRITES(device, volume, hipDrvMemcpy3D(&described));
  WRITES(device, volume, hipDrvMemcpy3DAsync(&described, 0));
}

static void fills() {
  const char *bytes = "0:7 1:7", *shorts = "0:7 2:7", *ints = "0:7 4:7", *rows = "0:7 8:7";
  WRITES(device, bytes, hipMemset(device, 7, 2));
  WRITES(device, bytes, hipMemset_spt(device, 7, 2));
  WRITES(device, bytes, hipMemsetAsync(device, 7, 2));
  WRITES(device, bytes, hipMemsetD8(device, 7, 2));
  WRITES(device, bytes, hipMemsetD8Async(device, 7, 2));
  WRITES(device, shorts, hipMemsetD16(device, 7, 2));
  WRITES(device, shorts, hipMemsetD16Async(device, 7, 2));
  WRITES(device, ints, hipMemsetD32(device, 7, 2));
  WRITES(device, ints, hipMemsetD32Async(device, 7, 2));
  WRITES(device, rows, hipMemset2D(device, 8, 7, 1, 2));
  WRITES(device, rows, hipMemset2D_spt(device, 8, 7, 1, 2));
  WRITES(device, rows, hipMemset2DAsync(device, 8, 7, 1, 2));
  WRITES(device, rows, hipMemset3D({device, 4, 4, 2}, 7, {1, 1, 2}));
  WRITES(device, rows, hipMemset3D_spt({device, 4, 4, 2}, 7, {1, 1, 2}));
  WRITES(device, rows, hipMemset3DAsync({device, 4, 4, 2}, 7, {1, 1, 2}));
}

static void arrays() {
  hipArray_t array, other;
  HIP_ARRAY_DESCRIPTOR shape = {4, 8, HIP_AD_FORMAT_UNSIGNED_INT8, 2};
  OK(hipArrayCreate(&array, &shape)), OK(hipArrayCreate(&other, &shape));
  auto contents = [&](hipArray_t of) {
    static const char zeros[kBytes] = {};
    OK(hipDeviceSynchronize());
    OK(hipMemcpyAtoH(host, of, 0, kBytes));
    OK(hipMemcpyHtoA(of, 0, zeros, kBytes));
    return host;
  };
  contents(array), contents(other);
  const char *column = "10:1 18:5", *run = "15:1 16:2";
  WRITES(contents(array), column, hipMemcpy2DToArray(array, 2, 1, ramp, 4, 1, 2, kIn));
  WRITES(contents(array), column, hipMemcpy2DToArray_spt(array, 2, 1, ramp, 4, 1, 2, kIn));
  WRITES(contents(array), column, hipMemcpy2DToArrayAsync(array, 2, 1, ramp, 4, 1, 2, kIn));
  WRITES(contents(array), run, hipMemcpyToArray(array, 7, 1, ramp, 2, kIn));
  WRITES(contents(array), run, cudaMemcpyToArrayAsync(array, 7, 1, ramp, 2, kIn));
  OK(hipMemcpyHtoA(array, 0, ramp, kBytes));
  column = "0:11 4:19", run = "0:16 1:17";
  WRITES(host, column, hipMemcpy2DFromArray(host, 4, array, 2, 1, 1, 2, kOut));
  WRITES(host, column, hipMemcpy2DFromArray_spt(host, 4, array, 2, 1, 1, 2, kOut));
  WRITES(host, column, hipMemcpy2DFromArrayAsync(host, 4, array, 2, 1, 1, 2, kOut));
  WRITES(host, run, hipMemcpyFromArray(host, array, 7, 1, 2, kOut));
  WRITES(host, run, cudaMemcpyFromArrayAsync(host, array, 7, 1, 2, kOut));
  WRITES(contents(other), "1:11 9:19", hipMemcpy2DArrayToArray(other, 1, 0, array, 2, 1, 1, 2));
  // Here positions and the width count texels.
  hipMemcpy3DParms solid = {array,     {1, 1, 0}, {},        other,
                            {3, 0, 0}, {},        {1, 1, 1}, hipMemcpyDefault};
  WRITES(contents(other), "6:11 7:12", hipMemcpy3D(&solid));
  EQ(hipMemcpyToArray(array, 7, 7, ramp, 2, kIn), hipErrorInvalidValue);
  OK(hipArrayDestroy(array));
  EQ(hipMemcpyAtoH(host, array, 0, 1), hipErrorInvalidHandle);
}

int main() {
  std::iota(ramp, ramp + kBytes, 1);
  OK(hipMalloc(&device, kBytes)), OK(hipMalloc(&second, kBytes));
  OK(hipMemset(device, 0, kBytes)), OK(hipMemcpy(second, ramp, kBytes, kIn));
  linear(), pitched(), fills(), arrays();
  return finish();
}
