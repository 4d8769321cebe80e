#include "core/driver_context.h"

#include <map>
#include <utility>

#include "core/handles.h"
#include "core/memory.h"

namespace anywarp::driver_contexts {
namespace {

struct Frame {
  Handle handle;
  int ordinal;
  bool isPrimary;
  Frame* below;
};

// It has no destructor, which would run before the static destructors that may still allocate.
thread_local Frame* top;

auto& handles() {
  static auto& table = *new HandleTable<Handle, DriverContext, cudaErrorDeviceUninitialized>;
  return table;
}

Handle add(Context& context, unsigned flags, bool isPrimary) {
  return handles().add(
      std::shared_ptr<DriverContext>(new DriverContext{context, flags, isPrimary}));
}

// The runtime API makes a device's primary context current without a word.
void followRuntime() {
  if (!Context::isInUse()) return;
  Context& selected = Context::selected();
  if (top && top->ordinal == selected.ordinal) return;
  if (!top) top = new Frame();
  *top = {primaryOf(selected), selected.ordinal, true, top->below};
}

}  // namespace

std::shared_ptr<DriverContext> find(Handle handle) { return handles().find(handle); }

Handle primaryOf(Context& context) {
  static std::mutex mutex;
  static auto& primaries = *new std::map<int, Handle>;
  std::lock_guard lock(mutex);
  Handle& handle = primaries[context.ordinal];
  return handle ? handle : handle = add(context, 0, true);
}

Handle create(Context& context, unsigned flags) { return add(context, flags, false); }

void destroy(Handle handle) {
  std::shared_ptr<DriverContext> found = find(handle);
  require(!found->isPrimary, cudaErrorDeviceUninitialized);
  if (current() == handle) pop();
  handles().remove(handle);
  found->context.drain();
  found->context.device.flushOutput();
  memory::releaseAll(found->context, handle);
}

Handle current() {
  followRuntime();
  return top ? top->handle : nullptr;
}

void push(Handle handle) {
  std::shared_ptr<DriverContext> found = find(handle);
  followRuntime();
  top = new Frame{handle, found->context.ordinal, found->isPrimary, top};
  Context::select(found->context.ordinal);
}

Handle pop() {
  require(current(), cudaErrorDeviceUninitialized);
  std::unique_ptr<Frame> popped(std::exchange(top, top->below));
  top ? Context::select(top->ordinal) : Context::deselect();
  return popped->handle;
}

const void* owner() { return top && current() && !top->isPrimary ? current() : nullptr; }

}  // namespace anywarp::driver_contexts
