// Watches the arguments of a kernel's launches, and makes variants for those that stay the same.
// docs/specialisation.md gives the rules.
#pragma once

#include <mutex>

#include "core/bundle.h"
#include "core/context.h"
#include "core/description.h"

namespace anywarp {

// What it takes to compile and load the variants of one kernel.
struct KernelSource {
  const std::vector<Bundle>& bundles;
  Context& context;
  const KernelDescription& description;
  const std::vector<void*>& variables;
};

class ArgumentVariants : public std::enable_shared_from_this<ArgumentVariants> {
 public:
  // `request` asks for the variant that assumes nothing of the arguments. If `eager`, a launch
  // waits for its variant, and one launch is proof enough.
  ArgumentVariants(const KernelSource& source, Record request, bool eager);

  // The latest variant that suits these arguments, or null.
  KernelCode* select(const char* arguments);

  // Unloads the variants. Nothing that `source` names is used afterwards.
  void abandon();

 private:
  // An integer's value, or the bits of a pointer that are zero if it is aligned.
  struct Watched {
    std::string name;  // As in a request: `2` is a parameter, and `2+8` a member of it.
    size_t offset, bytes;
    bool isPointer;
    uint64_t last = 0;
    bool changed = false;  // Since watching began.
    bool misled = false;   // It changed after a variant assumed it, and is not trusted again.

    uint64_t read(const char* arguments) const;
  };
  struct Assumption {
    size_t watched;
    uint64_t value;
  };
  using Assumptions = std::vector<Assumption>;
  struct Variant {
    Assumptions assumptions;
    std::unique_ptr<KernelCode> code;
  };

  KernelCode* find(const char* arguments) const;
  void watch(const char* arguments);
  Assumptions stable() const;
  Record requestFor(const Assumptions& assumptions) const;
  Record memoKey() const;
  void recall();
  Artifact compile(const std::vector<Bundle>& bundles, const Assumptions& assumptions) const;
  Variant load(const Artifact& artifact, Assumptions assumptions) const;
  void scheduleReview();
  void review(const std::vector<Bundle>& bundles);

  const KernelSource source_;
  const Record request_;
  const bool eager_;

  std::mutex mutex_;
  bool abandoned_ = false;
  std::vector<Watched> watched_;
  std::vector<Variant> variants_;
  unsigned launchesWatched_ = 0, reviewsLeft_;
};

}  // namespace anywarp
