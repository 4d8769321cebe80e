#pragma once

#include_next <thrust/execution_policy.h>

#include <anywarp/cccl/basics.h>
