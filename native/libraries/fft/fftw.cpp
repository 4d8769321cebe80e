// FFTW, where it is installed and device memory is the host's. It is under the GPL, so it is only
// ever opened at run time.
#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "fft/transform.h"

namespace anywarp::fft {
namespace {

struct Dimension {
  ptrdiff_t length, inStride, outStride;
};

constexpr unsigned kPreserveInput = 1 << 4, kEstimate = 1 << 6;
// Less work than this does not repay waking a thread.
constexpr int64_t kElementsPerThread = 1 << 14;

int availableThreads() {
  const char* given = getenv("ANYWARP_CPU_THREADS");
  if (given && *given) return std::max(atoi(given), 1);
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
}

// The library of one precision.
class Fftw {
 public:
  static const Fftw& of(bool isDouble) {
    if (isDouble) {
      static const Fftw doubles("");
      return doubles;
    }
    static const Fftw floats("f");
    return floats;
  }

  explicit operator bool() const { return handle_; }

  template <class Result, class... Parameters>
  auto function(const std::string& name) const {
    return (Result (*)(Parameters...))dlsym(handle_, ("fftw" + (suffix_ + ("_" + name))).c_str());
  }
  // Does nothing if the library lacks that function.
  template <class Result = void, class... Arguments>
  Result call(const std::string& name, Arguments... arguments) const {
    auto found = function<Result, Arguments...>(name);
    return found ? found(arguments...) : Result();
  }

 private:
  explicit Fftw(const char* suffix) : suffix_(suffix) {
    // The threaded library brings the other with it.
    for (const char* rest : {"_threads.so.3", ".so.3"})
      if (!handle_) handle_ = dlopen(("libfftw3" + (suffix + std::string(rest))).c_str(), RTLD_NOW);
    if (!handle_) return;
    call<int>("init_threads");
    // The program may use FFTW itself, and queued work may be the last to hold a plan.
    call("make_planner_thread_safe");
  }

  const char* suffix_;
  void* handle_ = nullptr;
};

std::mutex planner;

class FftwEngine : public Engine {
 public:
  explicit FftwEngine(const Transform& transform) : transform_(transform) {}

  bool run(const Call& call) override {
    if (!library::placeOf(call.stream).isHostMemory || !Fftw::of(transform_.isDouble()))
      return false;
    // A plan serves any arrays that are aligned like those it was made for.
    Use use = {call.isInverse, call.in == call.out, uintptr_t(call.in) % 64,
               uintptr_t(call.out) % 64};
    auto [entry, isNew] = prepared_.try_emplace(use);
    if (isNew) entry->second = prepare(call);
    if (!entry->second.plan) return false;
    library::enqueue(call.stream, call.name + std::string(", by FFTW"),
                     [ready = entry->second, in = call.in, out = call.out] {
                       ready.execute(ready.plan.get(), in, out);
                     });
    return true;
  }

 private:
  using Use = std::tuple<bool, bool, int, int>;
  struct Prepared {
    std::shared_ptr<void> plan;
    void (*execute)(void* plan, void* in, void* out);
  };

  Prepared prepare(const Call& call) const {
    const Transform& t = transform_;
    const Fftw& fftw = Fftw::of(t.isDouble());
    Strides in = t.strides(false, call.in == call.out), out = t.strides(true, call.in == call.out);
    Dimension axes[3], batch = {t.batch, in.batch, out.batch};
    int64_t elements = t.batch;
    for (int i = 0; i < 3; i++)
      axes[i] = {t.lengths[i], in.axes[i], out.axes[i]}, elements *= t.lengths[i];
    Dimension* used = axes + 3 - t.rank;
    // Estimating leaves the arrays alone, and gives the same bits in every run. FFTW cannot keep
    // the input of a transform to reals over several axes, and cuFFT does not promise to.
    bool keepsInput = call.in != call.out && (!t.isToReal() || t.rank == 1);
    unsigned flags = kEstimate | (keepsInput ? kPreserveInput : 0);
    std::string kind = t.isFromReal() ? "dft_r2c" : t.isToReal() ? "dft_c2r" : "dft";

    std::lock_guard lock(planner);
    int programsThreads = std::max(fftw.call<int>("planner_nthreads"), 1);
    fftw.call("plan_with_nthreads",
              int(std::clamp<int64_t>(elements / kElementsPerThread, 1, availableThreads())));
    auto makePlan = [&](auto... last) {
      return fftw.call<void*>("plan_guru64_" + kind, t.rank, used, 1, &batch, call.in, call.out,
                              last...);
    };
    void* plan = t.isReal() ? makePlan(flags) : makePlan(call.isInverse ? 1 : -1, flags);
    fftw.call("plan_with_nthreads", programsThreads);
    if (!plan) return {};
    auto destroy = [&fftw](void* done) {
      std::lock_guard lock(planner);
      fftw.call("destroy_plan", done);
    };
    return {{plan, destroy}, fftw.function<void, void*, void*, void*>("execute_" + kind)};
  }

  Transform transform_;
  std::map<Use, Prepared> prepared_;
};

}  // namespace

std::unique_ptr<Engine> fftwEngine(const Transform& transform) {
  return std::make_unique<FftwEngine>(transform);
}

}  // namespace anywarp::fft
