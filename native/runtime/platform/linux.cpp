#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include "platform/system.h"

namespace anywarp::platform {
namespace {

// What follows the colon on the line that starts with `key`, in the first paragraph of `file`.
std::string lookUp(const char* file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line) && !line.empty();) {
    size_t value = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.compare(0, key.size(), key) == 0 && value != line.npos) return line.substr(value);
  }
  return "";
}

void* openFromMemory(std::string_view image) {
  // The descriptor stays open: the loader would take a reused number for the same library.
  int file = memfd_create("anywarp-kernel", MFD_CLOEXEC);
  if (file < 0 || write(file, image.data(), image.size()) != ssize_t(image.size()))
    throw std::system_error(errno, std::generic_category(), "cannot stage the code");
  return dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

unsigned coresInQuota() {
  long long quota = 0, period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0)
    return (quota + period - 1) / period;
  return UINT_MAX;
}

unsigned usableCores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min<long>(std::max(cores, 1L), coresInQuota());
}

std::string processorName() {
  std::string name = lookUp("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

std::string processorIdentity() {
  std::string identity = processorName();
  for (const char* key : {"flags", "Features", "CPU part", "isa"})
    identity += lookUp("/proc/cpuinfo", key);
  return identity + std::to_string(getauxval(AT_HWCAP));
}

bool mayHaveGpu() {
  for (const char* path : {"/dev/dri", "/dev/nvidiactl", "/dev/mali0", "/dev/kgsl-3d0", "/dev/dxg"})
    if (access(path, F_OK) == 0) return true;
  return false;
}

size_t pageSize() { return sysconf(_SC_PAGESIZE); }
size_t totalMemory() { return sysconf(_SC_PHYS_PAGES) * pageSize(); }

size_t availableMemory() {
  size_t kibibytes = strtoull(lookUp("/proc/meminfo", "MemAvailable").c_str(), nullptr, 10);
  return kibibytes ? kibibytes << 10 : sysconf(_SC_AVPHYS_PAGES) * pageSize();
}

std::string libraryPath() {
  static const std::string& path = *new std::string([]() -> std::string {
    Dl_info found;
    char resolved[PATH_MAX];
    if (!dladdr(reinterpret_cast<void*>(&libraryPath), &found)) return "";
    return realpath(found.dli_fname, resolved) ? resolved : found.dli_fname;
  }());
  return path;
}

// The loader's path may be relative, so it is resolved before the program can change directory.
__attribute__((constructor)) static void resolveLibraryPath() { libraryPath(); }

const void* pinModule(const void* address) {
  Dl_info found;
  if (!dladdr(address, &found)) return address;
  dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  dlerror();
  return found.dli_fbase;
}

void withThreadStacks(size_t bytes, const std::function<void()>& work) {
  pthread_attr_t defaults;
  if (pthread_getattr_default_np(&defaults)) return work();
  size_t before;
  pthread_attr_getstacksize(&defaults, &before);
  auto choose = [&](size_t size) {
    pthread_attr_setstacksize(&defaults, size);
    pthread_setattr_default_np(&defaults);
  };
  choose(std::max(bytes, before));
  auto restore = [&](pthread_attr_t* used) { choose(before), pthread_attr_destroy(used); };
  std::unique_ptr<pthread_attr_t, decltype(restore)> restorer(&defaults, restore);
  work();
}

void preferHugePages(void* start, size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  size_t before = -uintptr_t(start) % kHugePage;
  if (bytes < before + kHugePage) return;
  madvise(static_cast<char*>(start) + before, (bytes - before) & -kHugePage, MADV_HUGEPAGE);
}

void* mapPages(size_t bytes, bool dense) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | (dense ? 0 : MAP_NORESERVE);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, bytes, dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return start;
}

void unmapPages(void* start, size_t bytes) { munmap(start, bytes); }
void forbidAccess(void* start, size_t bytes) { mprotect(start, bytes, PROT_NONE); }

void* loadCode(const std::string& path, std::string_view image, const char* symbol) {
  // Kernels call fmaf and the like where the processor lacks the instruction, and see only the
  // libraries that are global, which ours are not if the program opened us with RTLD_LOCAL.
  [[maybe_unused]] static void* mathematics = dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
  void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) library = openFromMemory(image);
  void* address = library ? dlsym(library, symbol) : nullptr;
  if (!address) throw std::runtime_error(dlerror());
  return address;
}

// A record lock, unlike flock's, is not inherited by a fork, and so always ends with its process.
FileLock::FileLock(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) {
  using namespace std::chrono;
  struct flock whole = {};
  whole.l_type = F_WRLCK;
  // The holder may be stopped in a debugger.
  auto deadline = steady_clock::now() + seconds(30);
  while (file_ >= 0 && fcntl(file_, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES) &&
         steady_clock::now() < deadline)
    std::this_thread::sleep_for(milliseconds(5));
}

FileLock::~FileLock() {
  if (file_ < 0) return;
  unlink(path_.c_str());
  close(file_);
}

Child::Child(const std::vector<std::string>& command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category());
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  int error = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error) {
    close(socket_);
    throw std::system_error(error, std::generic_category());
  }
}

Child::~Child() { finish(); }

std::string Child::finish() {
  if (socket_ < 0) return "";
  close(std::exchange(socket_, -1));
  int status;
  if (waitpid(process_, &status, 0) < 0) return "";
  if (WIFSIGNALED(status)) return std::string(" (") + strsignal(WTERMSIG(status)) + ")";
  return " (exit status " + std::to_string(WEXITSTATUS(status)) + ")";
}

bool Child::hasHungUp() const {
  pollfd end = {socket_, 0, 0};
  return poll(&end, 1, 0) > 0;
}

bool Child::send(std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool Child::receive(char* to, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t count = read(socket_, to + done, bytes - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

void nameThisThread(const char* name) { pthread_setname_np(pthread_self(), name); }

}  // namespace anywarp::platform
