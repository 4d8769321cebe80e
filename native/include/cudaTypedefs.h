// Vendors name the type of each driver function here; decltype gives the same.
#pragma once

#include <cuda.h>
