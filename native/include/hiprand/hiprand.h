// hipRAND is cuRAND under other names.
#pragma once

#include <curand.h>
#include <hip/hip_runtime.h>

#include <anywarp/generated/hiprand_names.h>

// cuRAND has no such status, and this value is never returned.
#define HIPRAND_STATUS_NOT_IMPLEMENTED ((curandStatus_t)1000)
