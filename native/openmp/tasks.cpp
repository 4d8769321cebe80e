// Tasks, their dependences, and loops made of them.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "libgomp.h"

namespace {

struct Task;
using Routine = int32_t (*)(int32_t, Task*);

// The start of the block that Clang fills. Private variables follow, and then the shared ones.
struct Task {
  void* shared;
  Routine body;
  int32_t part;
  Routine destroy;
};

struct alignas(64) Header {
  size_t bytes;
  int32_t flags;
  // An untied task asks for its next part by submitting itself again.
  bool hasStarted, continues;
};

struct Dependence {
  void* address;
  size_t bytes;
  uint8_t kind;
};

constexpr int32_t kFinal = 2, kHasDestructors = 8;
constexpr uint8_t kOnlyReads = 1;
constexpr unsigned kGccFinal = 2, kGccHasDependences = 8;

Header& headerOf(Task* task) { return reinterpret_cast<Header*>(task)[-1]; }

Task* allocate(size_t bytes, int32_t flags) {
  size_t headers = 2 + bytes / sizeof(Header);
  auto* header = static_cast<Header*>(aligned_alloc(alignof(Header), headers * sizeof(Header)));
  if (!header) abort();
  *header = {bytes, flags, false, false};
  return reinterpret_cast<Task*>(header + 1);
}

void finish(Task* task) {
  Header& header = headerOf(task);
  while (std::exchange(header.continues, false)) task->body(0, task);
  if (header.flags & kHasDestructors) task->destroy(0, task);
  free(&header);
}

void run(void* data) {
  Task* task = *static_cast<Task**>(data);
  headerOf(task).hasStarted = headerOf(task).continues = true;
  finish(task);
}

// libgomp's list holds the two counts, then what is written, and then what is only read.
void submit(void (*body)(void*), Task* task, bool mayDefer, int count, const Dependence* given) {
  void** list = static_cast<void**>(calloc(count + 2, sizeof(void*)));
  uintptr_t written = 0, last = count;
  for (int i = 0; i < count; i++)
    list[2 + (given[i].kind == kOnlyReads ? --last : written++)] = given[i].address;
  list[0] = reinterpret_cast<void*>(uintptr_t(count)), list[1] = reinterpret_cast<void*>(written);
  unsigned flags = count ? kGccHasDependences : 0;
  if (task && headerOf(task).flags & kFinal) flags |= kGccFinal;
  GOMP_task(body, &task, nullptr, sizeof task, alignof(Task*), mayDefer, flags, list, 0);
  free(list);
}

template <class T>
T* inCopy(Task* copy, Task* original, T* field) {
  return reinterpret_cast<T*>((char*)copy + ((char*)field - (char*)original));
}

}  // namespace

extern "C" {

Task* __kmpc_omp_task_alloc(ANYWARP_UNUSED_PLACE, int32_t flags, size_t ownBytes,
                            size_t sharedBytes, Routine body) {
  ownBytes += -ownBytes % alignof(void*);
  Task* task = allocate(ownBytes + sharedBytes, flags);
  *task = {reinterpret_cast<char*>(task) + ownBytes, body, 0, nullptr};
  return task;
}

int32_t __kmpc_omp_task_with_deps(ANYWARP_UNUSED_PLACE, Task* task, int32_t count,
                                  Dependence* dependences, int32_t, Dependence*) {
  if (headerOf(task).hasStarted) {
    headerOf(task).continues = true;
  } else {
    submit(run, task, true, count, dependences);
  }
  return 0;
}

int32_t __kmpc_omp_task(ANYWARP_UNUSED_PLACE, Task* task) {
  return __kmpc_omp_task_with_deps(nullptr, 0, task, 0, nullptr, 0, nullptr);
}

// Between these two, the caller itself runs a task that may not be deferred.
void __kmpc_omp_task_begin_if0(ANYWARP_UNUSED_PLACE, Task* task) {
  headerOf(task).hasStarted = true;
}
void __kmpc_omp_task_complete_if0(ANYWARP_UNUSED_PLACE, Task* task) { finish(task); }

void __kmpc_omp_taskwait_deps_51(ANYWARP_UNUSED_PLACE, int32_t count, Dependence* dependences,
                                 int32_t, Dependence*, int32_t) {
  submit([](void*) {}, nullptr, false, count, dependences);
}

int32_t __kmpc_omp_taskwait(ANYWARP_UNUSED_PLACE) { return GOMP_taskwait(), 0; }
int32_t __kmpc_omp_taskyield(ANYWARP_UNUSED_PLACE, int) { return GOMP_taskyield(), 0; }
void __kmpc_taskgroup(ANYWARP_UNUSED_PLACE) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(ANYWARP_UNUSED_PLACE) { GOMP_taskgroup_end(); }

void __kmpc_taskloop(ANYWARP_UNUSED_PLACE, Task* pattern, int mayDefer, uint64_t* lower,
                     uint64_t* upper, int64_t, int, int division, uint64_t amount,
                     void (*duplicate)(Task*, Task*, int32_t isLast)) {
  enum { kByGrain = 1, kByNumber = 2 };
  Header& header = headerOf(pattern);
  uint64_t total = *upper - *lower + 1, first = *lower, tasks = 4 * omp_get_num_threads();
  if (division == kByGrain) tasks = total / std::max<uint64_t>(amount, 1);
  if (division == kByNumber) tasks = amount;
  tasks = std::min(std::max<uint64_t>(tasks, 1), total);
  for (uint64_t i = 0; i < tasks; i++) {
    Task* task = allocate(header.bytes, header.flags);
    memcpy(task, pattern, header.bytes);
    task->shared = inCopy(task, pattern, pattern->shared);
    *inCopy(task, pattern, lower) = first;
    first += total / tasks + (i < total % tasks);
    *inCopy(task, pattern, upper) = first - 1;
    if (duplicate) duplicate(task, pattern, i + 1 == tasks);
    submit(run, task, mayDefer, 0, nullptr);
  }
  finish(pattern);
}
}
