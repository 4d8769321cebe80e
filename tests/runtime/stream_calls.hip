// Streams and events under HIP's names, and values in stream order.
#include "check.h"
#include "gate.h"

static void properties() {
  hipStream_t stream, plain;
  int least, greatest, number;
  unsigned flags;
  unsigned long long ids[2];
  OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
  TRUE(greatest < least);
  OK(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, greatest - 1));
  OK(hipStreamCreate(&plain));
  OK(hipStreamGetPriority(stream, &number));
  EQ(number, greatest);
  OK(hipStreamGetPriority_spt(0, &number));
  EQ(number, least);
  OK(hipStreamGetFlags(stream, &flags));
  EQ(flags, hipStreamNonBlocking);
  OK(hipStreamGetFlags_spt(0, &flags));
  EQ(flags, hipStreamDefault);
  OK(hipStreamGetDevice(stream, &(number = 9)));
  EQ(number, 0);
  OK(hipStreamGetId(stream, ids)), OK(hipStreamGetId(plain, ids + 1));
  TRUE(ids[0] != ids[1]);
  hipStreamAttrValue value = {}, seen;
  value.accessPolicyWindow.hitRatio = 0.5f;
  OK(hipStreamSetAttribute(stream, hipStreamAttributeAccessPolicyWindow, &value));
  OK(hipStreamGetAttribute(stream, hipStreamAttributeAccessPolicyWindow, &seen));
  EQ(seen.accessPolicyWindow.hitRatio, 0.5);
  OK(hipStreamDestroy(stream));
  EQ(hipStreamQuery(stream), hipErrorInvalidHandle);
}

static void order() {
  hipStream_t held, follower;
  hipEvent_t start, end, passed;
  for (auto* each : {&held, &follower}) OK(hipStreamCreateWithFlags(each, hipStreamNonBlocking));
  OK(hipEventCreate(&start)), OK(hipEventCreate(&end));
  OK(hipEventCreateWithFlags(&passed, hipEventDisableTiming));
  OK(hipEventRecord(start, held)), OK(hipEventSynchronize(start));
  Gate gate(held);
  OK(hipEventRecord(end, held));
  OK(hipStreamWaitEvent_spt(0, end));
  EQ(hipStreamQuery_spt(0), hipErrorNotReady);
  OK(hipEventRecord_spt(passed, 0));
  OK(hipStreamWaitEvent(follower, passed));
  std::atomic<int> calls{0};
  OK(hipStreamAddCallback(
      follower, [](hipStream_t, hipError_t, void* count) { ++*(std::atomic<int>*)count; }, &calls,
      0));
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EQ(calls, 0);
  gate.open();
  OK(hipStreamSynchronize_spt(0));
  OK(hipEventQuery(passed));
  OK(hipStreamSynchronize(follower));
  EQ(calls, 1);
  float milliseconds;
  OK(hipEventElapsedTime(&milliseconds, start, end));
  TRUE(milliseconds >= 4);
  OK(hipEventDestroy(end));
  EQ(hipEventQuery(end), hipErrorInvalidHandle);
}

static void values() {
  uint64_t* words;
  hipStream_t waiting, writing;
  OK(hipHostMalloc(&words, 16));
  words[0] = words[1] = 0;
  for (auto* each : {&waiting, &writing}) OK(hipStreamCreateWithFlags(each, hipStreamNonBlocking));
  OK(hipStreamWaitValue32(waiting, words, 5, hipStreamWaitValueGte));
  OK(hipStreamWriteValue64(waiting, words + 1, 1ull << 40, 0));
  OK(hipStreamWaitValue64(waiting, words, 1ull << 33, hipStreamWaitValueEq, ~0xffull));
  OK(hipStreamWriteValue32(writing, words, 4, 0));
  OK(hipStreamSynchronize(writing));
  TRUE(words[0] == 4 && words[1] == 0);
  OK(hipStreamWriteValue32(writing, words, 6, 0));
  while (!__atomic_load_n(words + 1, __ATOMIC_ACQUIRE)) std::this_thread::yield();
  EQ(hipStreamQuery(waiting), hipErrorNotReady);
  OK(hipStreamWriteValue64(writing, words, 1ull << 33 | 9, 0));
  EQ(fetch(words + 1), 1ull << 40);
}

int main() {
  properties(), order(), values();
  return finish();
}
