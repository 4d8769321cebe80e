// Runs a command, then prints its seconds and its peak resident kilobytes. A child inherits its
// parent's peak, so Python cannot measure a program that is smaller than itself.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int count, char** words) {
  auto start = std::chrono::steady_clock::now();
  pid_t child;
  if (count < 2 || posix_spawn(&child, words[1], nullptr, nullptr, words + 1, environ)) return 1;
  int status;
  rusage usage;
  if (wait4(child, &status, 0, &usage) != child || status != 0) return 1;
  std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::printf("\n%g %ld\n", elapsed.count(), usage.ru_maxrss);
}
