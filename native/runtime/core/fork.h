// A fork copies the runtime's state but not its threads, so a child of a process that has opened
// the devices cannot use them. Every call there fails, as in CUDA, instead of waiting for ever.
#pragma once

namespace anywarp {

// Written only while the child has one thread.
inline bool isForkedCopy = false;

void watchForForks();
[[noreturn]] void refuseForkedCopy();

}  // namespace anywarp
