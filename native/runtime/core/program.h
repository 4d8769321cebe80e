// A set of bundles that are linked together, and its variables and kernels on each device.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/bundle.h"
#include "core/context.h"
#include "core/description.h"

namespace anywarp {

class Program;

// One kernel on one device.
class Kernel {
 public:
  Kernel(Program& program, Context& context, const KernelDescription& description,
         const std::vector<void*>& variables);

  // Checks a launch as CUDA does, compiles the variant it needs and copies its arguments.
  Launch prepare(dim3 grid, dim3 block, size_t sharedBytes, void** arguments);

  Context& context;
  const KernelDescription& description;
  std::atomic<size_t> maxDynamicSharedBytes;
  std::atomic<int> carveout{cudaSharedmemCarveoutDefault};

 private:
  struct Variant {
    dim3 block;  // All zero in the variant that takes any shape.
    std::unique_ptr<KernelCode> code;
  };

  KernelCode& codeFor(dim3 block);

  Program& program_;
  const std::vector<void*>& variables_;
  std::mutex mutex_;
  std::vector<Variant> variants_;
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
  void unload(const Context& context);

 private:
  struct Loaded {
    std::vector<void*> variables;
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
};

// Programs live until exit, since queued work may still run their code.
Program& createProgram();
void unloadPrograms(const Context& context);

}  // namespace anywarp
