// The operating system, as far as the runtime needs it beyond standard C++ and POSIX files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace anywarp::platform {

// The cores that this process may use, honouring its affinity mask and its CPU quota.
unsigned usableCores();
unsigned coresInQuota();
// The same, but a rank of an MPI job first confines itself to its share of the machine.
unsigned takeShareOfCores();
std::string processorName();
// Differs between processors that cannot run each other's code.
std::string processorIdentity();
// Whether code for a level that anywarp/targets/cpu/processor.py names runs here.
bool processorSupports(std::string_view level);
size_t totalMemory();
size_t availableMemory();
size_t pageSize();
// False if the system has no device file for any GPU.
bool mayHaveGpu();

// The file that this library was loaded from.
std::string libraryPath();
// Identifies the executable or library that holds `address`, and keeps it loaded for good.
const void* pinModule(const void* address);

// Threads that start while `work` runs get stacks of at least this size, unless they choose one.
void withThreadStacks(size_t bytes, const std::function<void()>& work);

// Asks for huge pages for as much of the range as they can cover.
void preferHugePages(void* start, size_t bytes);
// Zeroed pages, or null. Large regions ask for huge pages when `dense` is set.
void* mapPages(size_t bytes, bool dense);
void unmapPages(void* start, size_t bytes);
void forbidAccess(void* start, size_t bytes);

// Loads a shared object from `path` if it can, else from `image`, and looks up `symbol`.
// Throws std::runtime_error.
void* loadCode(const std::string& path, std::string_view image, const char* symbol);

// Keeps other processes that lock the same path waiting, for as long as this one lives. It is only
// a courtesy: where the file cannot be made, or its holder seems stuck, it holds nothing.
class FileLock {
 public:
  explicit FileLock(std::string path);
  FileLock(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string path_;
  int file_;
};

// A child process whose standard input and output are one socket.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command);  // Throws std::system_error.
  Child(const Child&) = delete;
  ~Child();
  bool send(std::string_view bytes);
  bool receive(char* to, size_t bytes);
  bool hasHungUp() const;
  // Hangs up and waits. Returns how it ended, such as " (Killed)", if that is known.
  std::string finish();

 private:
  int socket_;
  int process_;
};

void nameThisThread(const char* name);

// Tells the core that this thread is spinning.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// While one lives, the thread rounds to nearest and keeps subnormals, whatever the program chose.
class StandardFloatingPoint {
 public:
  StandardFloatingPoint();
  StandardFloatingPoint(const StandardFloatingPoint&) = delete;
  ~StandardFloatingPoint();

 private:
  uint64_t saved_;
};

}  // namespace anywarp::platform
