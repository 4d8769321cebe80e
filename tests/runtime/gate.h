// Holds a stream up, so that a test can look at work that has not run yet.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <thread>

class Gate {
 public:
  explicit Gate(cudaStream_t stream) { cudaLaunchHostFunc(stream, wait, this); }
  void open() { isOpen_ = true; }

 private:
  static void wait(void* gate) {
    while (!static_cast<Gate*>(gate)->isOpen_) std::this_thread::yield();
  }

  std::atomic<bool> isOpen_{false};
};
