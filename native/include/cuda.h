// Most programs include this only for CUDA_VERSION.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
