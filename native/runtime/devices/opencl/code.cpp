#include "devices/opencl/code.h"

#include "core/status.h"
#include "devices/batched/queue.h"

namespace anywarp::opencl {
namespace {

enum : uint32_t {
  kSinglePrecision = 0x101B,
  kName = 0x102B,
  kDriverVersion = 0x102D,
  kVersion = 0x102F
};
enum : uint32_t { kBinarySizes = 0x1165, kBinaries = 0x1166, kBuildLog = 0x1183 };

std::string optionsFor(const Adapter& adapter) {
  constexpr Flags kRoundsCorrectly = 1 << 7;
  bool isThird = adapter.text(kVersion).compare(0, 8, "OpenCL 3") == 0;
  return std::string(isThird ? "-cl-std=CL3.0" : "-cl-std=CL2.0") +
         (adapter.number(kSinglePrecision) & kRoundsCorrectly
              ? " -cl-fp32-correctly-rounded-divide-sqrt"
              : "");
}

Handle fromCache(const Adapter& adapter, Handle context, const std::string& key,
                 const char* options) {
  std::optional<Artifact> cached = cache::find(key);
  if (!cached) return nullptr;
  Status status;
  size_t size = cached->code.size();
  const char* bytes = cached->code.data();
  Handle program =
      cl().CreateProgramWithBinary(context, 1, &adapter.device, &size, &bytes, nullptr, &status);
  if (!program || !cl().BuildProgram(program, 1, &adapter.device, options, nullptr, nullptr))
    return program;
  cl().ReleaseProgram(program);
  return nullptr;
}

void store(Handle program, const std::string& key) {
  size_t size = 0;
  if (cl().GetProgramInfo(program, kBinarySizes, sizeof size, &size, nullptr) || !size) return;
  Artifact binary = {{}, std::string(size, 0), ""};
  char* bytes = binary.code.data();
  if (!cl().GetProgramInfo(program, kBinaries, sizeof bytes, &bytes, nullptr))
    cache::store(key, binary);
}

}  // namespace

Code::Code(const Adapter& adapter, Handle context, const Artifact& artifact,
           const std::string& name)
    : hasShared(artifact.facts.number("has_shared")) {
  std::string options = optionsFor(adapter);
  Record subject =
      Record().add("opencl", adapter.text(kName)).add("driver", adapter.text(kDriverVersion));
  std::string key = subject.add("options", options).add("code", artifact.code).encode();
  Status status = 0;
  if (!(program_ = fromCache(adapter, context, key, options.c_str()))) {
    program_ =
        cl().CreateProgramWithIL(context, artifact.code.data(), artifact.code.size(), &status);
    if (program_)
      status = cl().BuildProgram(program_, 1, &adapter.device, options.c_str(), nullptr, nullptr);
    if (status) {
      std::string log =
          program_ ? bytesOf(cl().GetProgramBuildInfo, kBuildLog, program_, adapter.device) : "";
      fail(cudaErrorInvalidKernelImage, "OpenCL cannot build " + name + " (error " +
                                            std::to_string(status) + ")\n" + log.c_str());
    }
    store(program_, key);
  }
  kernel = cl().CreateKernel(program_, artifact.facts.text("entry").c_str(), &status);
  check(status, ("create " + name).c_str());
  static std::once_flag compilerIsLoaded;
  std::call_once(compilerIsLoaded, batched::DriverUse::precedeExitHandlers);
}

Code::~Code() {
  cl().ReleaseKernel(kernel);
  cl().ReleaseProgram(program_);
}

}  // namespace anywarp::opencl
