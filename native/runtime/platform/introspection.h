// What lies where in this process: modules, mappings and the calls that are under way.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace anywarp::platform {

struct LoadedModule {
  std::string path;  // Empty if there is no such module.
  char* start = nullptr;
  size_t bytes = 0;
  size_t bias = 0;  // What was added to the addresses in the file.
};

LoadedModule moduleAt(const void* address);
bool isInExecutable(const void* address);

// Return addresses, innermost first.
std::vector<const char*> callStack();

bool isMapped(const void* address);
// Gives the memory back, and leaves zeros at its addresses.
void discardPages(void* start, size_t bytes);

}  // namespace anywarp::platform
