// Groups of threads that synchronise and exchange values: blocks, grids, tiles and active lanes.
#pragma once

#include <cuda_runtime.h>

#ifdef ANYWARP_DEVICE_COMPILER
#define _COOPERATIVE_GROUPS_H_
#include <anywarp/groups/blocks.h>
#include <anywarp/groups/copy.h>
#include <anywarp/groups/lanes.h>
#include <anywarp/groups/tiles.h>
#else
namespace cooperative_groups {}
#endif
