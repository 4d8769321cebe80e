// Every kind of memory, and copies and fills among them.
#include <numeric>
#include <vector>

#include "check.h"

const int kCount = 1000;
const size_t kBytes = kCount * sizeof(int);

__device__ int table[kCount] = {11, 12};
__constant__ int factors[4] = {1, 2, 3, 4};
__managed__ int total = 100;

__global__ void scale(int* values) { values[blockIdx.x * 100 + threadIdx.x] *= factors[2]; }
__global__ void addTable() { atomicAdd(&total, table[threadIdx.x]); }

cudaMemoryType typeOf(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void everyKindToEveryKind() {
  std::vector<int> pageable(kCount), registered(kCount), source(kCount), result(kCount);
  int *device, *pinned, *managed, *symbol, *mapped;
  OK(cudaMalloc(&device, kBytes));
  OK(cudaHostAlloc(&pinned, kBytes, cudaHostAllocMapped));
  OK(cudaMallocManaged(&managed, kBytes));
  OK(cudaGetSymbolAddress((void**)&symbol, table));
  OK(cudaHostRegister(registered.data(), kBytes, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, registered.data(), 0));
  TRUE((size_t)device % 256 == 0 && (size_t)managed % 256 == 0 && (size_t)pinned % 256 == 0);
  TRUE(typeOf(device + 9) == cudaMemoryTypeDevice && typeOf(symbol) == cudaMemoryTypeDevice);
  TRUE(typeOf(pinned) == cudaMemoryTypeHost && typeOf(&registered[5]) == cudaMemoryTypeHost);
  TRUE(typeOf(managed) == cudaMemoryTypeManaged && typeOf(&total) == cudaMemoryTypeManaged);
  EQ(typeOf(pageable.data()), cudaMemoryTypeUnregistered);

  int* const kinds[] = {device, pinned, managed, symbol, mapped, pageable.data()};
  int start = 0;
  for (int* from : kinds)
    for (int* to : kinds) {
      if (from == to) continue;
      std::iota(source.begin(), source.end(), ++start);
      OK(cudaMemcpy(from, source.data(), kBytes, cudaMemcpyDefault));
      OK(cudaMemcpyAsync(to, from, kBytes, cudaMemcpyDefault));
      if (to != pageable.data()) scale<<<10, 100>>>(to);
      OK(cudaMemcpy(result.data(), to, kBytes, cudaMemcpyDefault));
      EQ(result[999], (start + 999) * (to == pageable.data() ? 1 : 3));
    }
  OK(cudaHostUnregister(registered.data()));
  EQ(typeOf(registered.data()), cudaMemoryTypeUnregistered);
  OK(cudaFree(device));
  OK(cudaFree(managed));
  OK(cudaFreeHost(pinned));
}

// Large enough to be shared among threads, and of no round size.
void largeCopiesKeepTheirEdges() {
  const size_t bytes = (24 << 20) + 13;
  std::vector<unsigned char> sent(bytes), back(bytes + 2);
  for (size_t i = 0; i < bytes; i++) sent[i] = i * 7 + (i >> 12);
  unsigned char* device;
  OK(cudaMalloc(&device, bytes + 2));
  OK(cudaMemset(device, 0x1a5, bytes + 2));
  OK(cudaMemcpyAsync(device + 1, sent.data(), bytes, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(back.data(), device, bytes + 2, cudaMemcpyDeviceToHost));
  TRUE(back.front() == 0xa5 && back.back() == 0xa5 && !memcmp(&back[1], sent.data(), bytes));
  OK(cudaFree(device));
}

void boxesLandWhereTheyAreSent() {
  char host[4][5][6], back[4][5][6];
  std::iota(&host[0][0][0], &host[0][0][0] + sizeof host, 0);
  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, make_cudaExtent(6, 5, 4)));
  OK(cudaMemset3D(volume, -1, make_cudaExtent(6, 5, 4)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 6, 6, 5), copy.srcPos = make_cudaPos(1, 2, 0);
  copy.dstPtr = volume, copy.dstPos = make_cudaPos(3, 1, 2);
  copy.extent = make_cudaExtent(3, 2, 2), copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3DAsync(&copy));
  OK(cudaMemset2D(volume.ptr, volume.pitch, -2, 2, 3));
  OK(cudaMemcpy2D(back, 6, volume.ptr, volume.pitch, 6, 20, cudaMemcpyDeviceToHost));
  for (int z = 0; z < 4; z++)
    for (int y = 0; y < 5; y++)
      for (int x = 0; x < 6; x++) {
        bool copied = x >= 3 && y >= 1 && y < 3 && z >= 2, filled = x < 2 && y < 3 && z == 0;
        EQ(back[z][y][x], copied ? host[z - 2][y + 1][x - 2] : char(filled ? -2 : -1));
      }
  OK(cudaFree(volume.ptr));
}

void symbolsAreReachedByOffset() {
  int value = 50, pair[2];
  size_t bytes;
  OK(cudaMemcpyToSymbolAsync(table, &value, sizeof value, 2 * sizeof(int)));
  addTable<<<1, 4>>>();
  OK(cudaMemcpyFromSymbol(pair, factors, sizeof pair, 2 * sizeof(int)));
  OK(cudaGetSymbolSize(&bytes, table));
  TRUE(total == 173 && pair[0] == 3 && pair[1] == 4 && bytes == kBytes);
}

void resetRestoresVariables() {
  int value = 0;
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&value, table, sizeof value));
  EQ(value, 11);
}

int main() {
  symbolsAreReachedByOffset();
  everyKindToEveryKind();
  largeCopiesKeepTheirEdges();
  boxesLandWhereTheyAreSent();
  resetRestoresVariables();
  return finish();
}
