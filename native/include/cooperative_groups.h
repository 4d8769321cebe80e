// Groups of threads that synchronise and exchange values: blocks, grids, tiles and active lanes.
#pragma once

// libcu++ declares the groups ahead in this inner namespace.
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;
}  // namespace cooperative_groups

#include <cuda_runtime.h>

#ifdef ANYWARP_DEVICE_COMPILER
#define _COOPERATIVE_GROUPS_H_
#include <anywarp/groups/blocks.h>
#include <anywarp/groups/copy.h>
#include <anywarp/groups/lanes.h>
#include <anywarp/groups/tiles.h>
#endif
