// Switching between stacks. swapcontext would do, but it makes a system call each time.
#pragma once

namespace anywarp::platform {

// A suspended stack.
using FiberContext = void*;

// Prepares the stack that ends at `top` to run `body(argument)`, which must never return.
FiberContext makeFiber(char* top, void (*body)(void*), void* argument);

// Suspends the caller into `*from` and resumes `to`.
extern "C" void anywarpSwitchFiber(FiberContext* from, FiberContext to);

}  // namespace anywarp::platform
