#include "devices/cpu/worker.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/device_printf.h"
#include "core/status.h"
#include "devices/cpu/check/checker.h"
#include "devices/cpu/kernel_heap.h"
#include "platform/per_thread.h"

namespace anywarp::cpu {
namespace {

constexpr size_t kOwnStackBytes = 64 << 20;
// Room for spilled registers and for the runtime's own calls, printf above all.
constexpr size_t kFiberReserve = 64 << 10;

constexpr unsigned kPausesPerYield = 4096;

// Read in the signal handler, so it must need no lazy set-up.
__attribute__((tls_model("initial-exec"))) thread_local Worker* inKernel;

std::string spell(const unsigned (&index)[3]) {
  return "[" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + "]";
}

// Steps x fastest, and returns false after the last index.
bool advance(unsigned (&index)[3], const unsigned (&size)[3]) {
  for (int axis = 0; axis < 3; axis++) {
    if (++index[axis] < size[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

const char* readable(const char* text) { return isChecking() ? check::reachable(text) : text; }

void assign(unsigned (&to)[3], dim3 size) { to[0] = size.x, to[1] = size.y, to[2] = size.z; }

}  // namespace

void RunningLaunch::addOutput(uint64_t firstBlock, std::string text) {
  std::lock_guard lock(outputMutex_);
  output_.emplace_back(firstBlock, std::move(text));
}

void RunningLaunch::publishOutput() {
  std::sort(output_.begin(), output_.end());
  for (const auto& [block, text] : output_) kernel.device.output.add(text);
}

const Services Worker::kServices = {
    [](BlockState* state, const char* format, const char* arguments) {
      return formatDevicePrintf(of(state).output_, readable(format), arguments, readable);
    },
    [](BlockState* state, const char* condition, const char* file, unsigned line,
       const char* function) {
      fprintf(stderr, "%s:%u: %s: block: %s, thread: %s Assertion `%s` failed.\n", readable(file),
              line, readable(function), spell(state->block).c_str(), spell(state->thread).c_str(),
              readable(condition));
      of(state).trap("failed an assertion", cudaErrorAssert);
    },
    [](BlockState* state, const char* reason) { of(state).trap(reason); },
    []() -> long long { return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count(); },
    [](BlockState* state, size_t bytes) {
      return KernelHeap::of(of(state).launch_->kernel.device).allocate(bytes);
    },
    [](BlockState* state, void* pointer) {
      if (pointer && !KernelHeap::of(of(state).launch_->kernel.device).release(pointer))
        of(state).trap("freed memory that is already free, or that no kernel allocated,");
    },
    [](BlockState* state) { of(state).stall(); },
    [](BlockState* state) {
      if (++of(state).pauses_ % kPausesPerYield) return;
      if (of(state).launch_->kernel.device.fault) of(state).abandon(cudaSuccess);
      std::this_thread::yield();
    },
    [](BlockState* state, int predicate) { return of(state).fibers_.barrier(predicate); },
    [](BlockState* state, WarpOperation operation, unsigned mask, unsigned value, unsigned lane) {
      return of(state).fibers_.meet(operation, mask, value, lane);
    },
    [](BlockState* state, unsigned site) { return of(state).fibers_.converge(site); },
    [](BlockState* state) { of(state).fibers_.yield(); },
};

Worker::Worker() : BlockState{}, ownStack_(stack_.atLeast(kOwnStackBytes)) {
  catchFaults();
  platform::forbidAccess(ownStack_, kMargin);
  services = &kServices;
}

void Worker::catchFaults() {
  static std::once_flag once;
  std::call_once(once, platform::installFaultHandler, onFault);
}

Worker& Worker::forThisThread() { return platform::perThread<Worker>(); }

void Worker::onFault(platform::FaultKind kind, void* address) {
  if (!inKernel && isChecking()) check::onHostFault(address);
  if (!inKernel) return;
  inKernel->faultAddress_ = address;
  inKernel->abandon(kind == platform::FaultKind::Memory ? cudaErrorIllegalAddress
                                                        : cudaErrorIllegalInstruction);
}

void Worker::abandon(cudaError_t code) {
  failure_ = code;
  platform::FiberContext discarded;
  platform::anywarpSwitchFiber(&discarded, home_);
  __builtin_unreachable();
}

void Worker::trap(const char* reason, cudaError_t code) {
  trapReason_ = reason;
  abandon(code);
}

void Worker::stall() {
  if (launch_->kernel.device.fault) abandon(cudaSuccess);
  if (watch_ && watch_->waits.isDeadlocked()) trap("was stopped", cudaErrorLaunchTimeout);
  launch_->stalled();
}

void Worker::prepare() {
  const Launch& launch = launch_->launch;
  const LoadedKernel& kernel = launch_->kernel;
  assign(blockSize, launch.block);
  assign(gridSize, launch.grid);
  variables = kernel.variables;
  gridCounter = launch.cooperative ? &launch_->gridCounter : nullptr;
  sharedBytes = kernel.staticSharedBytes + launch.sharedBytes;
  dynamicSharedBytes = launch.sharedBytes;
  cores = Pool::instance().cores();
  core = launch_->workers++ % cores;
  scratchBytes = kernel.scratchBytes;
  shared = shared_.atLeast(sharedBytes + 2 * kMargin) + kMargin;
  scratch = scratch_.atLeast(scratchBytes + 2 * kMargin) + kMargin;
  stacks = ownStack_;
  stackBytes = kOwnStackBytes;
  if (kernel.checks)
    watch_ = std::make_unique<check::Watch>(*kernel.checks, kernel.name, kernel.spins,
                                            *launch_->order, static_cast<BlockState&>(*this));
  probes = watch_.get();
  if (!kernel.suspends) return;
  // CPU frames are larger than a GPU's, so the limit that the program asked for is multiplied.
  size_t depth = kernel.recursive ? std::max<size_t>(8 * kernel.device.stackLimit, 256 << 10) : 0;
  fibers_.prepare(kernel.entry, launch.arguments.data(), kernel.frameBytes + depth + kFiberReserve,
                  kernel.recursive);
}

void Worker::run(RunningLaunch& launch) {
  launch_ = &launch;
  failure_ = cudaSuccess;
  try {
    prepare();
  } catch (const std::bad_alloc&) {
    failure_ = cudaErrorLaunchOutOfResources;
    watch_.reset();
    return reportFailure();
  }
  platform::StandardFloatingPoint rounding;
  auto body = [](void* self) {
    static_cast<Worker*>(self)->runBlocks();
    static_cast<Worker*>(self)->abandon(cudaSuccess);
  };
  inKernel = this;
  platform::anywarpSwitchFiber(&home_, platform::makeFiber(ownStack_ + kOwnStackBytes, body, this));
  inKernel = nullptr;
  watch_.reset();
  if (!output_.empty()) launch.addOutput(firstBlock_, std::exchange(output_, {}));
  if (failure_) reportFailure();
}

void Worker::runBlocks() {
  for (uint64_t end; launch_->claimBlocks(firstBlock_, end);) {
    uint64_t row = firstBlock_ / gridSize[0];
    assign(block, dim3(firstBlock_ % gridSize[0], row % gridSize[1], row / gridSize[1]));
    for (uint64_t left = end - firstBlock_; left > 0; left -= sweep, advance(block, gridSize)) {
      sweep = launch_->kernel.sweeps ? std::min<uint64_t>(left, gridSize[0] - block[0]) : 1;
      runBlock();
    }
    if (!output_.empty()) launch_->addOutput(firstBlock_, std::exchange(output_, {}));
  }
}

void Worker::runBlock() {
  const LoadedKernel& kernel = launch_->kernel;
  const char* arguments = launch_->launch.arguments.data();
  if (!kernel.perThread) return kernel.entry(this, arguments, shared, scratch);
  if (watch_) watch_->startBlock();
  if (kernel.suspends) return fibers_.runBlock([this] { stall(); });
  assign(thread, dim3(0, 0, 0));
  lane = 0;
  do {
    kernel.entry(this, arguments, shared, scratch);
    lane = (lane + 1) % 32;
  } while (advance(thread, blockSize));
}

std::string Worker::place(bool withThread) const {
  return " in block " + spell(block) + (withThread ? ", thread " + spell(thread) : "");
}

// Only the guard pages of the stacks can fault.
bool Worker::overflowedStack() const {
  return uintptr_t(faultAddress_) - uintptr_t(stacks) < stackBytes;
}

void Worker::reportFailure() {
  const LoadedKernel& kernel = launch_->kernel;
  cudaError_t none = cudaSuccess;
  if (!kernel.device.fault.compare_exchange_strong(none, failure_)) return;
  if (failure_ == cudaErrorLaunchTimeout) return;  // The checker has said why.
  char address[32];
  snprintf(address, sizeof address, "%#zx", size_t(faultAddress_));
  std::string what;
  if (failure_ == cudaErrorLaunchOutOfResources) {
    what = "needs more private memory than the host can give";
  } else if (failure_ == cudaErrorIllegalAddress && overflowedStack()) {
    what = "overflowed its stack" + place(kernel.perThread) +
           "; recurse less deeply, or raise cudaLimitStackSize";
  } else if (failure_ == cudaErrorIllegalAddress) {
    what = std::string("made an illegal access at address ") + address + place(kernel.perThread);
  } else if (failure_ == cudaErrorIllegalInstruction) {
    what = "ran an illegal instruction" + place(kernel.perThread);
  } else {
    what = trapReason_ + place(true);
  }
  reportError("the kernel " + kernel.name + " " + what);
}

}  // namespace anywarp::cpu
