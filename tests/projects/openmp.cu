// Every construct must really share its work among the team, and agree with a GCC-compiled file.
#include <omp.h>

#include <numeric>
#include <string>
#include <vector>

int threadSeenByGcc();
void countByGcc(int& named, int& unnamed);

#define CHECK(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// Each iteration runs once and the last one is known, for counts around the team's size.
#define CHECK_LOOP(T, ...)                                                      \
  for (T count : {0, 1, 3, 4, 5, 103}) {                                        \
    std::vector<int> runs(count);                                               \
    long sum = 0, last = -1;                                                    \
    PRAGMA(omp parallel for reduction(+ : sum) lastprivate(last) __VA_ARGS__)   \
    for (T i = 2 * count + 5; i > 5; i -= 2) {                                  \
      PRAGMA(omp atomic) runs[(i - 7) / 2]++;                                   \
      sum += i, last = i;                                                       \
    }                                                                           \
    CHECK(runs == std::vector<int>(count, 1) && sum == long(count * (count + 6))); \
    CHECK(!count || last == 7);                                                 \
  }

#define CHECK_ORDERED(...)                          \
  {                                                 \
    std::string order;                              \
    PRAGMA(omp parallel for ordered __VA_ARGS__)    \
    for (int i = 0; i < 10; i++) {                  \
      PRAGMA(omp ordered) order += '0' + i;         \
    }                                               \
    CHECK(order == "0123456789");                   \
  }

__global__ void mark(int* slot) { *slot = _OPENMP > 0; }

int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) untied final(n < 6)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 8)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

void loops() {
  CHECK_LOOP(int, )
  CHECK_LOOP(unsigned, schedule(static, 3))
  CHECK_LOOP(int, schedule(static, 1))
  CHECK_LOOP(size_t, schedule(static))
  CHECK_LOOP(long, schedule(dynamic))
  CHECK_LOOP(unsigned, schedule(monotonic : dynamic, 7))
  CHECK_LOOP(size_t, schedule(guided, 2))
  CHECK_LOOP(int, schedule(runtime))
  CHECK_LOOP(int, schedule(auto))
  CHECK_ORDERED()
  CHECK_ORDERED(schedule(static, 2))
  CHECK_ORDERED(schedule(dynamic))
  CHECK_ORDERED(schedule(guided))
  std::string owners(10, ' ');
#pragma omp parallel for schedule(static, 2)
  for (int i = 0; i < 10; i++) owners[i] = '0' + omp_get_thread_num();
  CHECK(owners == "0011223300");
  int cells = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : cells)
  for (int i = 0; i < 9; i++)
#pragma omp parallel for schedule(dynamic) collapse(2) reduction(+ : cells)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 2; k++) cells++;
  CHECK(cells == 54);
#pragma omp teams distribute parallel for reduction(+ : cells)
  for (int i = 0; i < 46; i++) cells++;
  CHECK(cells == 100);
}

void teams() {
  int *marks, named = 0, unnamed = 0, singles = 0, copies = 0, sections = 0;
  cudaMallocManaged(&marks, 3 * sizeof *marks);
#pragma omp parallel num_threads(3) reduction(+ : copies)
  {
    CHECK(omp_get_num_threads() == 3 && threadSeenByGcc() == omp_get_thread_num());
    mark<<<1, 1>>>(marks + omp_get_thread_num());
    for (int i = 0; i < 50000; i++) {
      countByGcc(named, unnamed);
#pragma omp critical(counter)
      named++;
#pragma omp critical
      unnamed++;
    }
    int shared = 0;
#pragma omp single copyprivate(shared)
    shared = 5, singles++;
    copies += shared;
#pragma omp master
    CHECK(omp_get_thread_num() == 0);
#pragma omp sections reduction(+ : sections)
    {
      sections += 1;
#pragma omp section
      sections += 10;
    }
    CHECK(sections == 11);
#pragma omp parallel if (named < 0)
    CHECK(omp_get_thread_num() == 0 && omp_get_num_threads() == 1);
  }
  cudaDeviceSynchronize();
  CHECK(marks[0] + marks[1] + marks[2] == 3);
  CHECK(named == 300000 && unnamed == 300000 && singles == 1 && copies == 15);
}

void tasks() {
  std::string text, suffix = "long enough to live on the heap";
  std::vector<int> squares(50);
#pragma omp parallel
#pragma omp single
  {
    CHECK(fibonacci(15) == 610);
#pragma omp taskgroup
    for (char c = 'a'; c < 'g'; c++) {
#pragma omp task depend(inout : text) firstprivate(suffix)
      text += suffix.size() == 31 ? c : '?';
    }
    CHECK(text == "abcdef");
#pragma omp taskloop grainsize(7) firstprivate(suffix)
    for (int i = 0; i < 50; i++) squares[i] += i * i + suffix.size() - 31;
    CHECK(std::accumulate(squares.begin(), squares.end(), 0) == 40425);
  }
}

int main() {
  loops();
  teams();
  tasks();
  printf("%d threads\n", omp_get_max_threads());
}
