// MPI starts several ranks on a machine and may leave each free to use every core. Were each to
// start a thread for every core, they would spend their time waiting for one another.
#include <dirent.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <tuple>

#include "platform/system.h"

namespace anywarp::platform {
namespace {

struct Rank {
  unsigned index, count;
  const char* variable;
};

// This process's place among the ranks on this machine, as MPICH, Intel MPI or Open MPI tell it.
std::optional<Rank> localRank() {
  for (auto [indexName, countName] :
       {std::pair{"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        std::pair{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"}}) {
    const char *index = getenv(indexName), *count = getenv(countName);
    if (index && count && atoi(index) >= 0 && atoi(index) < atoi(count))
      return Rank{unsigned(atoi(index)), unsigned(atoi(count)), indexName};
  }
  return std::nullopt;
}

std::ifstream openOf(pid_t process, const char* name) {
  return std::ifstream("/proc/" + std::to_string(process) + "/" + name);
}

bool hasVariable(pid_t process, const std::string& name) {
  std::ifstream environment = openOf(process, "environ");
  for (std::string entry; std::getline(environment, entry, '\0');)
    if (entry.rfind(name + "=", 0) == 0) return true;
  return false;
}

pid_t parentOf(pid_t process) {
  std::ifstream status = openOf(process, "status");
  pid_t parent = 0;
  for (std::string word; status >> word;)
    if (word == "PPid:" && status >> parent) break;
  return parent;
}

// The nearest ancestor that is not part of this rank, as a wrapper script would be.
pid_t launcherOf(const Rank& rank) {
  pid_t process = getppid();
  while (process > 1 && hasVariable(process, rank.variable)) process = parentOf(process);
  return process;
}

// Threads of one core are neighbours, and so are cores of one socket.
std::vector<int> inPhysicalOrder(const cpu_set_t& set) {
  std::vector<std::tuple<int, int, int>> places;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (!CPU_ISSET(cpu, &set)) continue;
    std::string topology = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/";
    int socket = 0, firstSibling = cpu;
    std::ifstream(topology + "physical_package_id") >> socket;
    std::ifstream(topology + "thread_siblings_list") >> firstSibling;
    places.emplace_back(socket, firstSibling, cpu);
  }
  std::sort(places.begin(), places.end());
  std::vector<int> cpus;
  for (const auto& place : places) cpus.push_back(std::get<2>(place));
  return cpus;
}

void confineThreads(const cpu_set_t& from, const cpu_set_t& to) {
  DIR* threads = opendir("/proc/self/task");
  if (!threads) return void(sched_setaffinity(0, sizeof to, &to));
  while (const dirent* entry = readdir(threads)) {
    cpu_set_t current;
    pid_t thread = atoi(entry->d_name);
    if (thread && !sched_getaffinity(thread, sizeof current, &current) &&
        CPU_EQUAL(&current, &from))
      sched_setaffinity(thread, sizeof to, &to);
  }
  closedir(threads);
}

}  // namespace

unsigned takeShareOfCores() {
  std::optional<Rank> rank = localRank();
  cpu_set_t own, all;
  if (!rank || rank->count == 1 || sched_getaffinity(0, sizeof own, &own) ||
      sched_getaffinity(launcherOf(*rank), sizeof all, &all))
    return usableCores();
  unsigned fairShare = (std::min<unsigned>(CPU_COUNT(&all), coresInQuota()) - 1) / rank->count + 1;
  // Whoever bound this rank chose where it runs, but may have put others on the same socket.
  if (!CPU_EQUAL(&own, &all)) return std::min(usableCores(), fairShare);

  std::vector<int> cpus = inPhysicalOrder(all);
  size_t first = rank->index * cpus.size() / rank->count;
  size_t end = std::max((rank->index + 1) * cpus.size() / rank->count, first + 1);
  CPU_ZERO(&own);
  for (size_t i = first; i < end; i++) CPU_SET(cpus[i], &own);
  confineThreads(all, own);
  return std::min<unsigned>(end - first, fairShare);
}

}  // namespace anywarp::platform
