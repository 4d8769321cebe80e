#pragma once

#include_next <cub/cub.cuh>

#include <anywarp/cccl/iterators.h>
