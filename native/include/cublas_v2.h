#pragma once

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one"
#endif

#include <cublas_api.h>

#define CUBLAS_V2_H_
