#pragma once

#include_next <thrust/sort.h>

#include <anywarp/cccl/basics.h>
