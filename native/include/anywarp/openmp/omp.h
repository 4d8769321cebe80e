// GCC's omp.h, as Clang can read it. The driver says where that file is.
#pragma once

// Clang's attribute does not name a deallocator.
#define __malloc__(...) __malloc__
#include ANYWARP_OPENMP_HEADER
#undef __malloc__
