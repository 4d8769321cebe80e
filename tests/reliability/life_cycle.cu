// Uses the runtime at the edges of a process's life. The first argument names the case.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <thread>

#include "../runtime/check.h"

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }
__global__ void addTwice(int* total, int amount) { atomicAdd(total, 2 * amount); }
__global__ void spin(volatile int* flag) {
  while (!*flag) {}
}

int* counter() {
  int* total = nullptr;
  OK(cudaMalloc(&total, sizeof *total));
  OK(cudaMemset(total, 0, sizeof *total));
  return total;
}

void computes(cudaStream_t stream = nullptr) {
  int* total = counter();
  add<<<4, 32, 0, stream>>>(total, 3);
  OK(cudaGetLastError());
  EQ(fetch(total), 4 * 32 * 3);
  OK(cudaFree(total));
}

// Threads that stay inside the runtime, and so often hold its locks.
void startBusyThreads() {
  static std::atomic<int> started{0};
  for (int i = 0; i < 3; i++)
    std::thread([] {
      for (bool first = true;; first = false) {
        int* total;
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaMalloc(&total, sizeof *total);
        add<<<4, 32, 0, stream>>>(total, 1);
        if (cudaStreamDestroy(stream) || cudaFree(total) || cudaGetLastError()) abort();
        started += first;
      }
    }).detach();
  while (started < 3) std::this_thread::yield();
}

template <class Body>
void inChild(Body body) {
  pid_t child = fork();
  if (!child) alarm(60), body(), exit(failures);
  int status = -1;
  waitpid(child, &status, 0);
  EQ(status, 0);
}

void forks() {
  inChild([] { computes(); });
  computes(cudaStreamPerThread);
  startBusyThreads();
  for (int i = 0; i < 20; i++)
    inChild([] {
      void* memory;
      EQ(cudaMalloc(&memory, 4), cudaErrorInitializationError);
      add<<<1, 1>>>(nullptr, 0);
      EQ(cudaDeviceSynchronize(), cudaErrorInitializationError);
    });
  computes();
}

void exitsWithWorkInFlight() {
  computes();
  int* flag = counter();
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int i = 0; i < 100; i++) spin<<<8, 32, 0, stream>>>(flag);
  OK(cudaMemsetAsync(flag, 1, sizeof *flag, stream));
  spin<<<1, 1, 0, cudaStreamPerThread>>>(flag);
}

// Made before the kernels are announced, and so destroyed after they are withdrawn.
struct Last {
  ~Last() {
    if (!isArmed) return;
    computes(), computes(cudaStreamPerThread);
    int* total = counter();
    addTwice<<<1, 1>>>(total, 21);  // Compiled only now.
    EQ(fetch(total), 42);
    finish();
  }
  bool isArmed = false;
} last __attribute__((init_priority(101)));

long residentKibibytes() {
  long pages = 0;
  FILE* file = fopen("/proc/self/statm", "r");
  EQ(fscanf(file, "%*d %ld", &pages), 1);
  fclose(file);
  return pages * (sysconf(_SC_PAGESIZE) >> 10);
}

// Prints how much the process grew after a tenth of the rounds.
void churns(int rounds) {
  int* total = counter();
  long warm = 0;
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  for (int round = 0; round < rounds; round++) {
    if (round == rounds / 10) warm = residentKibibytes();
    void* memory;
    size_t bytes = 1 + round * 7919u % 9000;
    OK(round % 4 ? cudaMallocAsync(&memory, bytes, stream) : cudaMalloc(&memory, bytes));
    add<<<1, 1, 0, stream>>>(total, 1);
    OK(round % 4 ? cudaFreeAsync(memory, stream) : cudaFree(memory));
    if (round % 16) continue;
    cudaEvent_t event;
    OK(cudaEventCreate(&event));
    OK(cudaEventRecord(event, stream));
    OK(cudaStreamDestroy(stream));
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamWaitEvent(stream, event));
    OK(cudaEventDestroy(event));
    if (round % 1024 == 0) std::thread([] { computes(cudaStreamPerThread); }).join();
  }
  EQ(fetch(total), rounds);
  printf("%ld\n", residentKibibytes() - warm);
}

// The test kills the compiler between the two launches.
void pausesBetweenKernels() {
  computes();
  puts("paused"), fflush(stdout), getchar();
  int* total = counter();
  addTwice<<<1, 1>>>(total, 21);
  EQ(fetch(total), 42);
}

int main(int, char** arguments) {
  std::string name = arguments[1];
  if (name == "compute") computes();
  if (name == "fork") forks();
  if (name == "exit-with-work") exitsWithWorkInFlight();
  if (name == "exit-with-threads") startBusyThreads(), atexit([] { usleep(20000); });
  if (name == "churn") churns(atoi(arguments[2]));
  if (name == "pause") pausesBetweenKernels();
  if (name == "destructor") return computes(cudaStreamPerThread), last.isArmed = true, 0;
  return finish();
}
