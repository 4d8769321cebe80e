#include "base/entry.h"

#include <algorithm>

namespace anywarp::library {

int Entry::positionOf(const char* parameter) const {
  const char* found = strstr(parameters, (' ' + std::string(parameter) + ' ').c_str());
  return found ? std::count(parameters, found + 1, ' ') : 0;
}

}  // namespace anywarp::library
