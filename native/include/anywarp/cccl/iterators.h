// In CUDA 13.0 Thrust's vectors and cub.cuh bring these along too.
#pragma once

#include <anywarp/cccl/basics.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/swap.h>
#include <thrust/zip_function.h>
