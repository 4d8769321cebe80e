// flags: -DCUDA_API_PER_THREAD_DEFAULT_STREAM
#include <atomic>
#include <thread>

#include "check.h"

__global__ void add(int* to, int value) { *to += value; }

static std::atomic<bool> released;

int main() {
  int *value, seen = 0;
  OK(cudaMalloc(&value, sizeof(int)));
  // On a GPU, loading a kernel waits for the work that is held up below.
  add<<<1, 1>>>(value, 0);
  OK(cudaDeviceSynchronize());
  // While this thread's stream 0 is held up, another thread's goes on.
  OK(cudaLaunchHostFunc(
      0,
      [](void*) {
        while (!released) std::this_thread::yield();
      },
      nullptr));
  add<<<1, 1>>>(value, 100);
  EQ(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  std::thread([&] {
    OK(cudaMemset(value, 0, sizeof(int)));
    add<<<1, 1>>>(value, 5);
    OK(cudaMemcpy(&seen, value, sizeof(int), cudaMemcpyDeviceToHost));
  }).join();
  EQ(seen, 5);
  released = true;
  OK(cudaMemcpy(&seen, value, sizeof(int), cudaMemcpyDeviceToHost));
  EQ(seen, 105);
  return finish();
}
