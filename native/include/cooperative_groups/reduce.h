#pragma once

#include <cooperative_groups.h>

#ifdef ANYWARP_DEVICE_COMPILER
#include <anywarp/groups/collectives.h>
#endif
