// Assertions for the host and for kernels. A program prints "ok" if all of them held.
#pragma once

#include <sycl/sycl.hpp>

inline int failures = 0;

inline void expect(bool holds, const char* what, int line) {
  if (!holds) failures++, printf("line %d: %s\n", line, what);
}
#define EXPECT(...) expect(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)

#define THROWS(wanted, ...)                  \
  do {                                       \
    std::error_code thrown;                  \
    try {                                    \
      __VA_ARGS__;                           \
    } catch (const sycl::exception& error) { \
      thrown = error.code();                 \
    }                                        \
    EXPECT(thrown == sycl::errc::wanted);    \
  } while (0)

template <class T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

// Collects a work-item's checks. `zero` is one that no compiler can see through.
struct Checks {
  int zero, failedLine = 0;
};
#define CHECK(...) (checks.failedLine = (__VA_ARGS__) ? checks.failedLine : __LINE__)

// Runs `body(checks, item)` over the nd_range.
template <int D, class Body>
void inGroups(sycl::queue& queue, sycl::nd_range<D> space, Body body) {
  int outcome[3] = {};
  {
    sycl::buffer<int> buffer(outcome, 3);
    queue.submit([&](sycl::handler& group) {
      sycl::accessor shared(buffer, group);
      group.parallel_for(space, [=](sycl::nd_item<D> item) {
        Checks checks{shared[0]};
        body(checks, item);
        Atomic<int>(shared[1]).fetch_max(checks.failedLine);
        Atomic<int>(shared[2])++;
      });
    });
  }
  expect(!outcome[1], "fails in a kernel", outcome[1]);
  EXPECT(size_t(outcome[2]) == space.get_global_range().size());
}

// Runs `body(checks)` on the host and in a kernel.
template <class Body>
void onBothSides(sycl::queue& queue, Body body) {
  Checks checks{0};
  body(checks);
  expect(!checks.failedLine, "fails on the host", checks.failedLine);
  inGroups(queue, sycl::nd_range<1>(1, 1), [=](Checks& checks, auto) { body(checks); });
}

template <class T>
std::vector<T> fetch(sycl::queue& queue, const T* from, size_t count) {
  std::vector<T> values(count);
  queue.wait();
  queue.copy(from, values.data(), count).wait();
  return values;
}

inline int verdict() {
  if (!failures) puts("ok");
  return failures != 0;
}
