#pragma once

#include_next <thrust/device_ptr.h>

#include <anywarp/cccl/basics.h>
