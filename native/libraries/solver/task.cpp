#include "solver/task.h"

namespace anywarp::solver {

Task::Task(const Call& call, std::initializer_list<std::pair<int64_t, const char*>> sizes)
    : call_(call), host_(call.stream, call.entry.name) {
  for (auto [size, name] : sizes) require(size >= 0, name), fitsFortran({size}, call.entry.name);
}

void Task::checkMatrix(const void* start, int64_t rows, int64_t columns, int64_t leading,
                       const char* name) const {
  // A failure keeps the pointer. It has no destructor, which would run before the program's.
  thread_local char leadingName[16];
  snprintf(leadingName, sizeof leadingName, "ld%s", name);
  for (char& letter : leadingName) letter = tolower(letter);
  requireLeading(leading, rows, leadingName);
  require(start || !rows || !columns, name);
  fitsFortran({leading}, call_.entry.name);
}

void* Task::matrix(const void* start, int64_t rows, int64_t columns, int64_t leading,
                   const char* name, Access access) {
  checkMatrix(start, rows, columns, leading, name);
  return host_.stage(start, {rows, columns, leading}, bytesOf(call_.type), access);
}

void* const* Task::matrices(void* const* each, int64_t count, int64_t rows, int64_t columns,
                            int64_t leading, const char* name, Access access) {
  checkMatrix(each, rows, count, leading, name);
  return host_.stageEach(each, count, {rows, columns, leading}, bytesOf(call_.type), access);
}

void* Task::array(const void* start, int64_t count, size_t bytes, const char* name, Access access) {
  require(start || !count, name);
  return host_.stage(start, {count}, bytes, access);
}

void Task::run(int* info, int64_t count, std::function<int(int64_t)> work) {
  host_.run([info = host_.out(info, {count}), count, work = std::move(work)] {
    for (int64_t i = 0; i < count; i++)
      if (int found = work(i); info) info[i] = found;
  });
}

void Task::run(int* info, std::function<int()> work) {
  run(info, 1, [work = std::move(work)](int64_t) { return work(); });
}

// LAPACK works in the host's memory. The least workspace is asked for, since programs allocate it.

void workspace(Call&, int64_t m, int64_t n, int64_t leading, int* lwork) {
  require(m >= 0 && n >= 0), requireLeading(leading, m);
  given(lwork) = 1;
}

void workspace(Call& call, int64_t n, int64_t leading, int* lwork) {
  workspace(call, n, n, leading, lwork);
}

void svdWorkspace(Call& call, int64_t m, int64_t n, int* lwork) {
  workspace(call, m, n, m + 1, lwork);
}

void workspace(Call& call, int64_t m, int64_t n, int64_t leading, size_t* bytes) {
  int elements;
  workspace(call, m, n, leading, &elements);
  given(bytes) = elements * bytesOf(call.type);
}

void workspace(Call& call, int64_t n, int64_t leading, size_t* bytes) {
  workspace(call, n, n, leading, bytes);
}

void workspace(Call& call, int64_t m, int64_t n, int64_t leading, size_t* deviceBytes,
               size_t* hostBytes) {
  workspace(call, m, n, leading, deviceBytes);
  given(hostBytes) = 0;
}

void workspace(Call& call, int64_t n, int64_t leading, size_t* deviceBytes, size_t* hostBytes) {
  workspace(call, n, n, leading, deviceBytes, hostBytes);
}

}  // namespace anywarp::solver
