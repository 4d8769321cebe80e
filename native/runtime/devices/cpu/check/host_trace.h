// Where the host's code was when it called the runtime, or faulted.
#pragma once

#include <vector>

#include "devices/cpu/check/findings.h"

namespace anywarp::cpu::check {

// Addresses within the instructions that were running, innermost first.
using HostTrace = std::vector<const char*>;

HostTrace traceHost(bool inSignalHandler = false);

// The innermost line of the program's own. It is empty if the program was built without -g.
Place placeOf(const HostTrace& trace);

}  // namespace anywarp::cpu::check
