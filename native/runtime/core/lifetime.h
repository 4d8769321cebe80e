// Lets an object that outlives cudaDeviceReset see that its memory is gone.
#pragma once

#include "core/context.h"

namespace anywarp {

class Lifetime {
 public:
  explicit Lifetime(const Context& context) : context_(&context), resets_(context.resets) {}

  bool ended() const { return context_->resets != resets_; }

 private:
  const Context* context_;
  unsigned resets_;
};

}  // namespace anywarp
