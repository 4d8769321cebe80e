// A set of bundles that are linked together, and its variables and kernels on each device.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/bundle.h"
#include "core/context.h"
#include "core/description.h"

namespace anywarp {

class ArgumentVariants;
class Program;

// A program's variables on one device.
struct Variables {
  std::vector<void*> addresses;
  std::mutex mutex;
  std::map<size_t, std::string> constants;  // The value of each specialised one.
  std::shared_ptr<NestedLaunches> nested;
};

// One kernel on one device.
class Kernel {
 public:
  Kernel(Program& program, Context& context, const KernelDescription& description,
         Variables& variables);
  ~Kernel();

  // Checks a launch as CUDA does, copies its arguments and compiles the variant it needs.
  Launch prepare(dim3 grid, dim3 block, size_t sharedBytes, void** arguments,
                 bool cooperative = false);

  // Points a launch at the variant that suits it now.
  void chooseCode(Launch& launch);

  // The variant that assumes nothing.
  KernelCode& generalCode();

  Context& context;
  const KernelDescription& description;
  std::atomic<size_t> maxDynamicSharedBytes;
  std::atomic<int> carveout{cudaSharedmemCarveoutDefault};
  // Owns nothing, but lets a weak pointer see that the kernel was unloaded.
  const std::shared_ptr<Kernel> self{this, [](Kernel*) {}};

 private:
  struct Variant {
    dim3 block;
    std::string constants;
    std::unique_ptr<KernelCode> code;
    std::shared_ptr<ArgumentVariants> refined;

    KernelCode& suiting(const char* arguments) const;
  };

  KernelCode& codeFor(dim3 block, const char* arguments);
  Record baseRequest() const;
  std::unique_ptr<KernelCode> compile(const Record& request);

  Program& program_;
  Variables& variables_;
  std::mutex mutex_;
  std::vector<Variant> variants_;
  std::unique_ptr<KernelCode> general_;
  cudaError_t failure_ = cudaSuccess;
};

class Program {
 public:
  // Returns the bundle's number, or nothing once the program has been linked.
  std::optional<size_t> add(Bundle bundle);
  // Says where the host keeps a __managed__ variable; kernels use that same memory.
  void placeManaged(const std::string& name, size_t unit, void* onHost);

  const Description& description();
  const std::vector<Bundle>& bundles() const { return bundles_; }

  Kernel& kernel(Context& context, size_t index);
  char* variable(Context& context, size_t index);
  // Launches made from now on see this value of a specialised variable.
  void setConstant(Context& context, size_t index, const std::string& value);
  void unload(const Context& context);
  // Waits for every device that has loaded it, and frees its code and variables there.
  void discard();

 private:
  struct Loaded {
    Variables variables;
    std::deque<Kernel> kernels;
  };
  struct Managed {
    std::string name;
    size_t unit;
    void* onHost;
  };

  Loaded& loadedOn(Context& context);
  std::vector<void*> placeVariables(Context& context);

  std::recursive_mutex mutex_;
  std::vector<Bundle> bundles_;
  std::vector<Managed> managed_;
  std::optional<Description> description_;
  cudaError_t failure_ = cudaSuccess;
  std::map<const Context*, Loaded> loaded_;
  // Each kernel's maxDynamicSharedBytes, which in CUDA outlives a reset.
  std::map<const Context*, std::vector<size_t>> sharedLimits_;
};

// Programs live until exit, since queued work may still run their code.
Program& createProgram();
void unloadPrograms(const Context& context);

}  // namespace anywarp
