#include "core/nested_launches.h"

#include <utility>

namespace anywarp {
namespace {

Copy transfer(void* to, const void* from, size_t bytes) {
  return {{static_cast<char*>(to)}, {static_cast<char*>(const_cast<void*>(from))}, {bytes}};
}

dim3 shapeOf(const unsigned (&size)[3]) { return dim3(size[0], size[1], size[2]); }

}  // namespace

NestedLaunches::NestedLaunches(Program& program, Context& context, char* variable)
    : program_(program), context_(context), variable_(variable) {
  for (const KernelDescription& kernel : program.description().kernels)
    kernelsById_.emplace(kernel.id, kernelsById_.size());
}

NestedLaunches::~NestedLaunches() {
  if (log_) context_.device.release(log_, MemoryKind::Device);
}

void NestedLaunches::createLog(const Executor& executor) {
  static_assert(sizeof(cudaDeviceProp) <= sizeof log_->properties);
  log_ = static_cast<LaunchLog*>(context_.device.allocate(sizeof *log_, MemoryKind::Device));
  if (!log_) fail(cudaErrorMemoryAllocation, "no device memory is left for launches by kernels");
  int devices = Context::count();
  executor.run(transfer(variable_, &log_, sizeof log_));
  executor.run(transfer(&log_->device, &context_.ordinal, sizeof(int)));
  executor.run(transfer(&log_->devices, &devices, sizeof(int)));
  executor.run(transfer(log_->properties, &context_.device.properties(), sizeof(cudaDeviceProp)));
  executor.wait();
}

std::vector<LoggedWork> NestedLaunches::runAndReadLog(Launch parent, const Executor& executor) {
  std::lock_guard lock(logMutex_);
  if (!log_) createLog(executor);
  unsigned long used = 0;
  parent.nested = nullptr;
  executor.run(Fill{{reinterpret_cast<char*>(&log_->used)}, {sizeof used}, 0, 1});
  executor.run(std::move(parent));
  executor.wait();
  context_.checkFault();
  executor.run(transfer(&used, &log_->used, sizeof used));
  executor.wait();
  if (used > LaunchLog::kCapacity)
    fail(cudaErrorLaunchPendingCountExceeded,
         "one kernel started more work than fits in " + std::to_string(LaunchLog::kCapacity >> 20) +
             " MiB, at 64 bytes a launch besides its arguments");
  std::vector<LoggedWork> logged(used / sizeof(LoggedWork));
  if (used) executor.run(transfer(logged.data(), log_->entries, used));
  executor.wait();
  context_.checkFault();
  return logged;
}

Command NestedLaunches::commandFor(const LoggedWork& work) {
  char* buffer = const_cast<char*>(reinterpret_cast<const char*>(&work + 1));
  if (work.kind != LoggedWork::Launch) {
    const auto& [to, from, toPitch, fromPitch, width, height, value] =
        *reinterpret_cast<LoggedTransfer*>(buffer);
    if (work.kind == LoggedWork::Copy)
      return Copy{{to, toPitch}, {from, fromPitch}, {width, height}};
    return Fill{{to, toPitch}, {width, height}, uint32_t(value), 1};
  }
  auto found = kernelsById_.find(work.kernel);
  if (found == kernelsById_.end())
    fail(cudaErrorInvalidDeviceFunction,
         "a kernel launched through a pointer that device code did not take from a kernel");
  Kernel& kernel = program_.kernel(context_, found->second);
  try {
    require(kernel.description.argumentBytes <= work.bytes);
    std::vector<void*> arguments;
    for (const auto& each : kernel.description.parameters)
      arguments.push_back(buffer + each.offset);
    return kernel.prepare(shapeOf(work.grid), shapeOf(work.block), work.sharedBytes,
                          arguments.data());
  } catch (const Error& error) {
    fail(error.code, "a kernel's launch of " + demangle(kernel.description.name) +
                         " failed; check its launch bounds and its shared memory");
  }
}

void NestedLaunches::schedule(const std::vector<LoggedWork>& logged, std::deque<Command>& pending) {
  std::vector<Command> children;
  for (bool tails : {false, true})
    for (size_t i = 0; i < logged.size(); i += 1 + logged[i].bytes / sizeof(LoggedWork))
      if (logged[i].kind != LoggedWork::Nothing && bool(logged[i].isTail) == tails)
        children.push_back(commandFor(logged[i]));
  pending.insert(pending.begin(), std::make_move_iterator(children.begin()),
                 std::make_move_iterator(children.end()));
}

void NestedLaunches::run(Launch parent, const Executor& executor) {
  std::deque<Command> pending;
  pending.push_back(std::move(parent));
  try {
    while (!pending.empty() && !context_.device.fault) {
      Command next = std::move(pending.front());
      pending.pop_front();
      if (auto* launch = std::get_if<Launch>(&next); launch && launch->nested) {
        schedule(runAndReadLog(std::move(*launch), executor), pending);
      } else {
        executor.run(std::move(next));
      }
    }
  } catch (const Error& error) {
    cudaError_t none = cudaSuccess;
    context_.device.fault.compare_exchange_strong(none, error.code);
  }
}

}  // namespace anywarp
