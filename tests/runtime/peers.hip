// Runs with two devices.
#include <hip/hip_runtime.h>

#include "check.h"

__device__ int perDevice = 1;
__global__ void addTo(int* to, const int* from) { *to = *from + perDevice++; }

// Every block waits for all the others.
__global__ void meet(unsigned* arrived, unsigned* seen) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) continue;
  atomicAdd(seen, 1);
}

static void cooperative() {
  unsigned *counts, *seen;
  OK(hipMallocManaged(&counts, 8));
  counts[0] = counts[1] = 0, seen = counts + 1;
  int resident, processors, supported;
  OK(hipDeviceGetAttribute(&supported, hipDeviceAttributeCooperativeLaunch, 0));
  EQ(supported, 1);
  OK(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, meet, 512, 0));
  EQ(resident, 4);
  int blocks = resident * processors;
  void* arguments[] = {&counts, &seen};
  EQ(hipLaunchCooperativeKernel(meet, blocks + 1, 512, arguments, 0, 0),
     hipErrorCooperativeLaunchTooLarge);
  OK(hipLaunchCooperativeKernel(meet, blocks, 512, arguments, 0, 0));
  OK(hipDeviceSynchronize());
  EQ(*seen, blocks);
  counts[0] = 0;
  OK(hipLaunchCooperativeKernel_spt((void*)meet, blocks, 512, arguments, 0, 0));
  OK(hipStreamSynchronize_spt(0));
  EQ(*seen, 2 * blocks);

  hipLaunchAttribute attribute = {hipLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  hipLaunchConfig_t configuration = {blocks + 1, 512, 0, 0, &attribute, 1};
  EQ(hipLaunchKernelEx(&configuration, meet, counts, seen), hipErrorCooperativeLaunchTooLarge);
  configuration.gridDim = 2, counts[0] = 0;
  OK(hipLaunchKernelEx(&configuration, meet, counts, seen));
  OK(hipDeviceSynchronize());
  EQ(*seen, 2 * blocks + 2);
}

int main() {
  cooperative();
  int count, can, device, *memory[2], value = 40;
  OK(hipGetDeviceCount(&count));
  EQ(count, 2);
  OK(hipDeviceCanAccessPeer(&can, 0, 1));
  EQ(can, 1);
  OK(hipDeviceCanAccessPeer(&can, 0, 0));
  EQ(can, 0);
  OK(hipDeviceGetP2PAttribute(&can, hipDevP2PAttrAccessSupported, 1, 0));
  EQ(can, 1);
  for (int i = 0; i < 2; i++) {
    OK(hipSetDevice(i));
    OK(hipGetDevice(&device));
    EQ(device, i);
    OK(hipMalloc(&memory[i], 4));
    EQ(hipDeviceDisablePeerAccess(1 - i), hipErrorPeerAccessNotEnabled);
    OK(hipDeviceEnablePeerAccess(1 - i, 0));
    EQ(hipDeviceEnablePeerAccess(1 - i, 0), hipErrorPeerAccessAlreadyEnabled);
    char bus[16];
    OK(hipDeviceGetPCIBusId(bus, sizeof bus, i));
    OK(hipDeviceGetByPCIBusId(&device, bus));
    EQ(device, i);
  }
  EQ(hipSetDevice(2), hipErrorInvalidDevice);
  OK(hipMemcpy(memory[0], &value, 4, hipMemcpyHostToDevice));
  addTo<<<1, 1>>>(memory[1], memory[0]);
  OK(hipMemcpyPeer(memory[0], 0, memory[1], 1, 4));
  OK(hipSetDevice(0));
  addTo<<<1, 1>>>(memory[0], memory[1]);
  OK(hipMemcpyPeerAsync(memory[1], 1, memory[0], 0, 4, 0));
  OK(hipMemcpy(&value, memory[1], 4, hipMemcpyDeviceToHost));
  EQ(value, 42);
  OK(hipDeviceDisablePeerAccess(1));
  return finish();
}
