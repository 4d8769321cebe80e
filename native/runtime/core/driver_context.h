// The driver API's contexts. All those of one device share its Context, and so its memory,
// streams and modules. A thread's current one follows cudaSetDevice, as in CUDA.
#pragma once

#include "core/context.h"

struct CUctx_st;

namespace anywarp::driver_contexts {

using Handle = CUctx_st*;

struct DriverContext {
  Context& context;
  unsigned flags;
  bool isPrimary;
  std::atomic<int> retains{0};
};

std::shared_ptr<DriverContext> find(Handle handle);
Handle primaryOf(Context& context);
Handle create(Context& context, unsigned flags);
// Frees what was allocated while it was current.
void destroy(Handle handle);

// Null if the thread has none.
Handle current();
void push(Handle handle);
Handle pop();

// Who owns an allocation that the thread makes now: null, unless it created its current context.
const void* owner();

}  // namespace anywarp::driver_contexts
