#pragma once

#include_next <thrust/device_vector.h>

#include <anywarp/cccl/iterators.h>
