// NVIDIA's cuFFT, where it is installed and the device is NVIDIA's.
#include <optional>

#include "base/vendor.h"
#include "fft/transform.h"

namespace anywarp::fft {
namespace {

const library::VendorLibrary& vendor() {
  static const library::VendorLibrary library({"libcufft.so.12", "libcufft.so.11"});
  return library;
}

#define ANYWARP_VENDOR(name) ((decltype(&name))vendor().find(#name))

class NvidiaEngine : public Engine {
 public:
  explicit NvidiaEngine(const Transform& transform) : transform_(transform) {}

  ~NvidiaEngine() override {
    if (!plan_) return;
    try {
      library::forward(cudaStreamPerThread, "cufftDestroy",
                       [&](void*) { ANYWARP_VENDOR(cufftDestroy)(*plan_); });
    } catch (const library::Failure&) {
      // A device that has faulted keeps its memory.
    }
  }

  bool run(const Call& call) override {
    if (isDeclined_ || !library::canForward(call.stream) || !vendor()) return false;
    cufftResult status = CUFFT_SUCCESS;
    library::forward(call.stream, call.name, [&](void* stream) {
      if (!plan_ && (isDeclined_ = !makePlan())) return;
      auto execute = (cufftResult (*)(cufftHandle, void*, void*, int))vendor().find("cufftXtExec");
      status = ANYWARP_VENDOR(cufftSetStream)(*plan_, cudaStream_t(stream));
      if (!status) status = execute(*plan_, call.in, call.out, call.isInverse ? 1 : -1);
    });
    if (status) throw status;
    return !isDeclined_;
  }

 private:
  bool makePlan() {
    Transform& t = transform_;
    int first = 3 - t.rank;
    cufftHandle plan;
    size_t workBytes;
    if (ANYWARP_VENDOR(cufftCreate)(&plan)) return false;
    if (ANYWARP_VENDOR(cufftMakePlanMany64)(
            plan, t.rank, &t.lengths[first], t.isEmbedded ? &t.in.extents[first] : nullptr,
            t.in.stride, t.in.distance, t.isEmbedded ? &t.out.extents[first] : nullptr,
            t.out.stride, t.out.distance, t.type, t.batch, &workBytes)) {
      ANYWARP_VENDOR(cufftDestroy)(plan);
      return false;
    }
    plan_ = plan;
    return true;
  }

  Transform transform_;
  std::optional<cufftHandle> plan_;
  bool isDeclined_ = false;
};

}  // namespace

std::unique_ptr<Engine> nvidiaEngine(const Transform& transform) {
  return std::make_unique<NvidiaEngine>(transform);
}

}  // namespace anywarp::fft
