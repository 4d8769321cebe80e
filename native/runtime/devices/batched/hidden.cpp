#include "devices/batched/hidden.h"

#include <sstream>
#include <stdexcept>

#include "core/status.h"

namespace anywarp::batched {
namespace {

constexpr char kKnown[] =
    "all, "
    // Those of anywarp/targets/spirv/features.py.
    "warps, reconvergence, float-atomics, double-atomics, shared-layout, clock, wrap-flags, "
    "fused-multiply-add, exact-division, quick-doubles, whole-warps, wide-groups, named-atomics, "
    "subnormals, soft-subnormals, ordered-zeros, keeps-loads, skips-loads, nested-loops, "
    "endless-loops, software, many-words, "
    // Kinds of memory and of numbers.
    "usm, fine-svm, svm, host-memory, same-addresses, doubles, wide-atomics, "
    // Vortex's optimisations and extensions.
    "uniformity, lane-strides, selects, duplication, regions, atomics, multiplication, floats, "
    "zicond";

bool lists(const std::string& names, const std::string& name) {
  return (", " + names + ",").find(" " + name + ",") != std::string::npos;
}

}  // namespace

bool isHidden(const std::string& capability) {
  std::istringstream names(setting("ANYWARP_HIDE"));
  bool isNamed = false;
  for (std::string name; getline(names, name, ',');) {
    if (!name.empty() && !lists(kKnown, name))
      throw std::runtime_error("ANYWARP_HIDE has the unknown name '" + name + "'; there are " +
                               kKnown);
    isNamed |= name == capability;
  }
  return isNamed;
}

}  // namespace anywarp::batched
