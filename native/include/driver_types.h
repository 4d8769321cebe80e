// The types of the runtime API.
#pragma once

#include <anywarp/generated/errors.h>
#include <anywarp/types/device.h>
#include <anywarp/types/execution.h>
#include <anywarp/types/graphs.h>
#include <anywarp/types/memory.h>
#include <anywarp/types/pools.h>
#include <anywarp/types/sharing.h>
#include <anywarp/types/textures.h>
#include <limits.h>
#include <vector_types.h>

// Helper headers in the wild test for this name before they define their error checks.
#define __DRIVER_TYPES_H__
