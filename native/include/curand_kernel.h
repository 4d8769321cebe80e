// cuRAND's device API. Host code may call it too.
#pragma once

#define CURAND_KERNEL_H_

#include <anywarp/rand/distributions.h>
#include <anywarp/rand/sobol.h>
#include <memory.h>
