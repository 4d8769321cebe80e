#include "devices/cpu/kernel.h"

#include <algorithm>

#include "core/status.h"
#include "devices/cpu/check/checker.h"
#include "devices/cpu/worker.h"

namespace anywarp::cpu {
namespace {

// Waking a thread costs about this much before it does any work.
constexpr float kWorthWakingNanoseconds = 20e3f;

class LaunchJob final : public Job, public RunningLaunch {
 public:
  LaunchJob(const Launch& launch, const Task& owner, uint64_t blocks)
      : Job(owner, blocks), RunningLaunch(launch) {}

  void work() override {
    Worker::forThisThread().run(*this);
    if (kernel.device.fault) abandon();
  }

  // A block that spins may be waiting for the very next one, so it must not hold that back.
  bool claimBlocks(uint64_t& first, uint64_t& end) override {
    return !kernel.device.fault && claim(kernel.spins || launch.cooperative ? 1 : UINT64_MAX, first, end);
  }

  void stalled() override {
    Pool::instance().recruit(*this);
    std::this_thread::yield();
  }
};

}  // namespace

LoadedKernel::LoadedKernel(CpuDevice& device, const Artifact& artifact,
                           const KernelDescription& description,
                           const std::vector<void*>& variables)
    : device(device),
      name(demangle(description.name)),
      variables(variables.data()),
      perThread(artifact.facts.number("per_thread")),
      sweeps(artifact.facts.number("sweeps")),
      suspends(artifact.facts.number("suspends")),
      spins(artifact.facts.number("spins")),
      recursive(artifact.facts.number("recursive")),
      staticSharedBytes(artifact.facts.number("shared_bytes")),
      scratchBytes(artifact.facts.number("scratch_bytes")),
      frameBytes(artifact.facts.number("frame_bytes")) {
  try {
    const char* symbol = artifact.facts.text("entry").c_str();
    entry = reinterpret_cast<KernelEntry*>(platform::loadCode(artifact.path, artifact.code, symbol));
  } catch (const std::runtime_error& error) {
    fail(cudaErrorSharedObjectInitFailed, "cannot load the kernel " + name + ": " + error.what());
  }
  if (const std::string& table = artifact.facts.text("check"); !table.empty())
    checks = &check::admitKernel(table, reinterpret_cast<void*>(entry), this->variables, spins);
}

void run(const Launch& launch, const Task& owner) {
  uint64_t blocks = uint64_t(launch.grid.x) * launch.grid.y * launch.grid.z;
  LaunchJob job(launch, owner, blocks);
  LoadedKernel& kernel = job.kernel;
  if (kernel.checks) job.order = std::make_unique<check::LaunchOrder>(blocks);
  if (blocks == 1) {
    job.work();
  } else {
    float expected = kernel.nanosecondsPerBlock.load(std::memory_order_relaxed) * blocks;
    auto start = Clock::now();
    Pool::instance().share(job, expected > kWorthWakingNanoseconds || kernel.spins);
    std::chrono::duration<float, std::nano> elapsed = Clock::now() - start;
    // Old evidence fades slowly, so that a kernel that is sometimes long keeps its threads.
    float perBlock = std::max(elapsed.count(), std::min(expected, 1e6f) * 0.9f) / blocks;
    kernel.nanosecondsPerBlock.store(perBlock, std::memory_order_relaxed);
  }
  job.publishOutput();
}

}  // namespace anywarp::cpu
