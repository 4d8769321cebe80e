// The common part of NVTX's C++ interface. Like the C one, it does nothing.
#pragma once

#include <nvtx3/nvToolsExt.h>

#define ANYWARP_NVTX_IGNORES(name) \
  struct name {                    \
    template <class... Arguments>  \
    name(const Arguments&...) {}   \
    ~name() {}                     \
  }

namespace nvtx3 {

struct domain {
  struct global {};
};

ANYWARP_NVTX_IGNORES(rgb);
ANYWARP_NVTX_IGNORES(argb);
ANYWARP_NVTX_IGNORES(color);
ANYWARP_NVTX_IGNORES(category);
ANYWARP_NVTX_IGNORES(message);
ANYWARP_NVTX_IGNORES(payload);
ANYWARP_NVTX_IGNORES(event_attributes);
ANYWARP_NVTX_IGNORES(range_handle);
ANYWARP_NVTX_IGNORES(scoped_range);
ANYWARP_NVTX_IGNORES(unique_range);

template <class Domain = domain::global>
using scoped_range_in = scoped_range;
template <class Domain = domain::global>
using unique_range_in = unique_range;

template <class... Arguments>
void mark(const Arguments&...) {}
template <class Domain, class... Arguments>
void mark_in(const Arguments&...) {}
template <class... Arguments>
range_handle start_range(const Arguments&...) {
  return {};
}
inline void end_range(range_handle) {}

}  // namespace nvtx3

#undef ANYWARP_NVTX_IGNORES
#define NVTX3_FUNC_RANGE() static_cast<void>(0)
#define NVTX3_FUNC_RANGE_IN(Domain) static_cast<void>(0)
