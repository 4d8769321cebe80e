// rocThrust's name for the device system.
#pragma once

#include <thrust/system/cuda/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace hip = cuda;
THRUST_NAMESPACE_END
