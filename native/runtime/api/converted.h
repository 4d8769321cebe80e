// Passes an argument of one API to the like parameter of another: CUdeviceptr to void*, an enum or
// a handle to its twin, or a pointer to a struct to a pointer to one with the same layout.
#pragma once

#include <cstring>

namespace anywarp {

template <class From>
struct Converted {
  template <class To>
  operator To() const {
    static_assert(sizeof(To) == sizeof(From));
    To same;
    memcpy(&same, &value, sizeof same);
    return same;
  }

  From value;
};

template <class From>
Converted<From> converted(From value) {
  return {value};
}

}  // namespace anywarp
