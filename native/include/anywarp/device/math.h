// The device's mathematical functions.
#pragma once

#include <anywarp/qualifiers.h>

ANYWARP_DEVICE int abs(int x) { return x < 0 ? -x : x; }
ANYWARP_DEVICE float sqrtf(float x) { return __builtin_sqrtf(x); }
ANYWARP_DEVICE double sqrt(double x) { return __builtin_sqrt(x); }
