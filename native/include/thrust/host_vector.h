#pragma once

#include_next <thrust/host_vector.h>

#include <anywarp/cccl/iterators.h>
