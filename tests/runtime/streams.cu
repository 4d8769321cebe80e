// Streams, events and callbacks. Work is held back by gates that only the host opens, so a call
// that waited when it should not would hang, and nothing depends on timing.
#include <thread>

#include "check.h"
#include "gate.h"

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void answer(volatile int* in, volatile int* out) {
  while (!*in) {
  }
  *out = *in + 1;
}

cudaStream_t first, second, apart;
int* cells;

void launchesReturnAtOnce() {
  volatile int* seen = cells;
  answer<<<1, 1, 0, first>>>(cells + 1, cells + 2);
  answer<<<1, 1, 0, second>>>(cells, cells + 1);
  EQ(cudaStreamQuery(first), cudaErrorNotReady);
  OK(cudaGetLastError());
  // The work goes on although the host makes no further call.
  seen[0] = 5;
  while (!seen[2]) std::this_thread::yield();
  EQ(seen[2], 7);
}

void nullStreamWaitsAndIsWaitedFor() {
  Gate gate(first);
  append<<<1, 1, 0, first>>>(cells, 2);
  append<<<1, 1>>>(cells, 3);
  append<<<1, 1, 0, second>>>(cells, 4);
  append<<<1, 1, 0, apart>>>(cells, 1);
  OK(cudaStreamSynchronize(apart));
  EQ(cudaStreamQuery(0), cudaErrorNotReady);
  EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  OK(cudaStreamSynchronize(second));
  EQ(cells[0], 1234);
}

void eventsKeepWhatTheyMeantWhenAwaited() {
  cudaEvent_t start, reached;
  float milliseconds = -1;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&reached));
  OK(cudaStreamWaitEvent(second, reached));
  OK(cudaEventQuery(reached));
  OK(cudaEventRecord(start, first));
  Gate gate(first);
  append<<<1, 1, 0, first>>>(cells, 1);
  OK(cudaEventRecord(reached, first));
  OK(cudaStreamWaitEvent(second, reached));
  append<<<1, 1, 0, second>>>(cells, 2);
  EQ(cudaEventQuery(reached), cudaErrorNotReady);
  EQ(cudaEventElapsedTime(&milliseconds, start, reached), cudaErrorNotReady);
  OK(cudaEventRecord(reached, apart));
  OK(cudaEventSynchronize(reached));
  OK(cudaEventDestroy(reached));
  EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  OK(cudaStreamSynchronize(second));
  EQ(cells[0], 12);

  OK(cudaEventCreate(&reached));
  OK(cudaLaunchHostFunc(
      first, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }, nullptr));
  OK(cudaEventRecord(reached, first));
  OK(cudaEventSynchronize(reached));
  OK(cudaEventElapsedTime(&milliseconds, start, reached));
  TRUE(milliseconds >= 5);
}

void callbacksTakeTheirTurn() {
  append<<<1, 1, 0, first>>>(cells, 1);
  OK(cudaStreamAddCallback(
      first,
      [](cudaStream_t stream, cudaError_t status, void*) {
        TRUE(stream == first && status == cudaSuccess);
        cells[0] = cells[0] * 10 + 2;
      },
      nullptr, 0));
  append<<<1, 1, 0, first>>>(cells, 3);
  OK(cudaStreamSynchronize(first));
  EQ(cells[0], 123);
}

void argumentsAndPageableSourcesAreReadAtTheCall() {
  int digit = 7, pageable = 4;
  void* arguments[] = {&cells, &digit};
  Gate gate(first);
  OK(cudaMemcpyAsync(cells, &pageable, sizeof(int), cudaMemcpyHostToDevice, first));
  OK(cudaLaunchKernel(append, 1, 1, arguments, 0, first));
  OK(cudaMemcpyAsync(cells + 1, cells + 2, sizeof(int), cudaMemcpyDefault, first));
  digit = pageable = cells[2] = 9;
  gate.open();
  OK(cudaMemcpyAsync(&pageable, cells, sizeof(int), cudaMemcpyDeviceToHost, first));
  EQ(pageable, 47);
  EQ(cells[1], 9);
}

void aDestroyedStreamFinishesItsWork() {
  cudaStream_t brief;
  OK(cudaStreamCreateWithFlags(&brief, cudaStreamNonBlocking));
  Gate gate(brief);
  append<<<1, 1, 0, brief>>>(cells, 8);
  OK(cudaStreamDestroy(brief));
  gate.open();
  OK(cudaDeviceSynchronize());
  EQ(cells[0], 8);
}

int main() {
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  OK(cudaMallocHost(&cells, 3 * sizeof(int)));
  // On a GPU, loading a kernel waits for the work that is held up above.
  cells[0] = 1;
  append<<<1, 1>>>(cells + 1, 0);
  answer<<<1, 1>>>(cells, cells + 2);
  OK(cudaDeviceSynchronize());
  for (auto test : {launchesReturnAtOnce, nullStreamWaitsAndIsWaitedFor,
                    eventsKeepWhatTheyMeantWhenAwaited, callbacksTakeTheirTurn,
                    argumentsAndPageableSourcesAreReadAtTheCall, aDestroyedStreamFinishesItsWork}) {
    cells[0] = cells[1] = cells[2] = 0;
    test();
    OK(cudaDeviceSynchronize());
  }
  return finish();
}
