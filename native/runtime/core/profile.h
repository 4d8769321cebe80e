// Times the device's work and the compiler's, if ANYWARP_PROFILE names a file to append records to.
// anywarp/profiling/events.py reads them.
#pragma once

#include <chrono>
#include <string>

#include "core/context.h"

namespace anywarp::profile {

bool isOn();

// Submits a command between two timed markers.
void submit(Context& context, Queue& queue, Command&& command);
// Writes the records of the work that has finished.
void collect();

void nameCode(const KernelCode* code, const std::string& symbol);
void describeVariant(const std::string& symbol, const std::string& block, const Record& facts);
// What a device counted during one launch.
void noteCounts(const std::string& symbol, const Record& counts);
void noteCompile(const std::string& symbol, std::chrono::steady_clock::time_point start);

}  // namespace anywarp::profile
