// Stream-ordered allocation, in streams and in graphs.
#include "check.h"
#include "gate.h"

constexpr size_t kMiB = 1 << 20;
static hipStream_t stream, other;

static uint64_t amount(hipMemPool_t pool, hipMemPoolAttr attribute) {
  uint64_t value = -1;
  OK(hipMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

static uint64_t graphAmount(hipGraphMemAttributeType attribute) {
  uint64_t value = -1;
  OK(hipDeviceGetGraphMemAttribute(0, attribute, &value));
  return value;
}

static hipMemPoolProps onDeviceZero() {
  hipMemPoolProps properties = {};
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  return properties;
}

static void reuse() {
  hipMemPool_t pool;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  int *first, *elsewhere, *again;
  Gate gate(stream);
  OK(hipMallocAsync(&first, kMiB, stream));
  OK(hipFreeAsync(first, stream));
  EQ(hipFreeAsync(first, stream), hipErrorInvalidValue);
  OK(hipMallocAsync(&elsewhere, kMiB, other));
  OK(hipMallocAsync(&again, kMiB - 100, stream));
  TRUE(elsewhere != first && again == first);
  gate.open();
  OK(hipFreeAsync(again, stream));
  OK(hipFree(elsewhere));
  EQ(amount(pool, hipMemPoolAttrReservedMemCurrent), 0);
  EQ(amount(pool, hipMemPoolAttrReservedMemHigh), 2 * kMiB);
}

static void ownPool() {
  hipMemPool_t pool, current, initial;
  hipMemPoolProps properties = onDeviceZero();
  properties.maxSize = 4 * kMiB;
  OK(hipMemPoolCreate(&pool, &properties));
  uint64_t keepAll = -1;
  OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &keepAll));
  int *first, *second;
  OK(hipMallocFromPoolAsync(&first, 3 * kMiB, pool, stream));
  OK(hipDeviceSetMemPool(0, pool));
  OK(hipDeviceGetMemPool(&current, 0));
  TRUE(current == pool);
  EQ(hipMallocAsync(&second, 2 * kMiB, stream), hipErrorOutOfMemory);
  OK(hipMallocAsync(&second, 100, stream));
  EQ(amount(pool, hipMemPoolAttrUsedMemCurrent), 3 * kMiB + 100);
  OK(hipFreeAsync(first, stream));
  OK(hipStreamSynchronize(stream));
  TRUE(amount(pool, hipMemPoolAttrReservedMemCurrent) > 3 * kMiB);
  OK(hipMemPoolTrimTo(pool, 0));
  TRUE(amount(pool, hipMemPoolAttrReservedMemCurrent) < kMiB);

  int devices;
  OK(hipGetDeviceCount(&devices));
  hipMemAccessDesc right = {{hipMemLocationTypeDevice, devices - 1},
                            hipMemAccessFlagsProtReadWrite};
  hipMemAccessFlags flags;
  OK(hipMemPoolGetAccess(&flags, pool, &right.location));
  EQ(flags, devices > 1 ? hipMemAccessFlagsProtNone : right.flags);
  OK(hipMemPoolSetAccess(pool, &right, 1));
  OK(hipMemPoolGetAccess(&flags, pool, &right.location));
  EQ(flags, right.flags);

  // An allocation outlives its pool.
  OK(hipMemPoolDestroy(pool));
  OK(hipDeviceGetMemPool(&current, 0)), OK(hipDeviceGetDefaultMemPool(&initial, 0));
  TRUE(current == initial);
  OK(hipMemsetD32Async(second, 9, 1, stream));
  EQ(fetch(second), 9);
  OK(hipFree(second));
}

static void inGraphs() {
  hipGraph_t making, freeing;
  hipGraphNode_t node;
  hipGraphExec_t make, free;
  hipMemAllocNodeParams wanted = {onDeviceZero(), nullptr, 0, kMiB}, seen;
  OK(hipGraphCreate(&making, 0)), OK(hipGraphCreate(&freeing, 0));
  OK(hipGraphAddMemAllocNode(&node, making, nullptr, 0, &wanted));
  OK(hipGraphMemAllocNodeGetParams(node, &seen));
  TRUE(seen.dptr == wanted.dptr && seen.bytesize == kMiB);
  hipMemsetParams fill = {wanted.dptr, 0, 7, 4, 1, 1};
  OK(hipGraphAddMemsetNode(&node, making, &node, 1, &fill));
  OK(hipGraphAddMemFreeNode(&node, freeing, nullptr, 0, wanted.dptr));
  OK(hipGraphMemFreeNodeGetParams(node, &seen.dptr));
  TRUE(seen.dptr == wanted.dptr);
  OK(hipGraphInstantiateWithFlags(&make, making, 0)),
      OK(hipGraphInstantiateWithFlags(&free, freeing, 0));
  OK(hipGraphLaunch(make, stream));
  EQ(hipGraphLaunch(make, stream), hipErrorInvalidValue);
  OK(hipGraphLaunch(free, stream));
  OK(hipGraphLaunch(make, stream));
  OK(hipGraphExecDestroy(make)), OK(hipGraphDestroy(making));
  EQ(fetch((int*)wanted.dptr), 7);
  EQ(graphAmount(hipGraphMemAttrUsedMemCurrent), kMiB);
  OK(hipStreamSynchronize(stream));
  OK(hipFreeAsync(wanted.dptr, stream));
  OK(hipDeviceGraphMemTrim(0));
  EQ(graphAmount(hipGraphMemAttrReservedMemCurrent), 0);
  EQ(graphAmount(hipGraphMemAttrUsedMemHigh), kMiB);
  uint64_t zero = 0;
  OK(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &zero));
  EQ(graphAmount(hipGraphMemAttrUsedMemHigh), 0);
}

// Temporaries that follow each other in a capture share their memory.
static void captured() {
  int* results;
  OK(hipMallocManaged(&results, 40));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (int i = 0; i < 10; i++) {
    int* temporary;
    OK(hipMallocAsync(&temporary, kMiB, stream));
    OK(hipMemsetD32Async(temporary, i, 1, stream));
    OK(hipMemcpyAsync(results + i, temporary, 4, hipMemcpyDefault, stream));
    OK(hipFreeAsync(temporary, stream));
  }
  hipGraph_t graph;
  hipGraphExec_t executable;
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
  for (int launch = 0; launch < 2; launch++) OK(hipGraphLaunch(executable, stream));
  for (int i = 0; i < 10; i++) EQ(fetch(results + i), i);
  EQ(graphAmount(hipGraphMemAttrUsedMemHigh), kMiB);
}

static void afterReset() {
  void* pointer;
  OK(hipMallocAsync(&pointer, 100, 0));
  OK(hipDeviceReset());
  EQ(hipFreeAsync(pointer, 0), hipErrorInvalidValue);
  OK(hipMallocAsync(&pointer, 100, 0));
  OK(hipFreeAsync(pointer, 0));
  OK(hipDeviceSynchronize());
}

int main() {
  for (auto* each : {&stream, &other}) OK(hipStreamCreateWithFlags(each, hipStreamNonBlocking));
  reuse(), ownPool(), inGraphs(), captured(), afterReset();
  return finish();
}
