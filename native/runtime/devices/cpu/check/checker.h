// The checker, as far as it concerns the whole process. ANYWARP_CHECK=1 turns it on.
#pragma once

#include "core/checking.h"
#include "core/command.h"
#include "devices/cpu/check/table.h"

namespace anywarp::cpu::check {

// Called when the devices are opened.
void start();

// The table lives until exit, since reports name the lines of kernels that are long gone.
const Table& admitKernel(const std::string& table, const void* code, void* const* variables,
                         bool spins);

// Where the host can really reach what the program's pointer names.
const char* reachable(const char* address);
// These also note what the transfer initialises.
Copy reachable(const Copy& copy);
Fill reachable(const Fill& fill);

// Called in the signal handler. It ends the process if the host has touched device memory.
void onHostFault(const void* address);

}  // namespace anywarp::cpu::check
