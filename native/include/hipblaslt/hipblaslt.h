// hipBLASLt. Its types and constants are cuBLASLt's under other names.
#pragma once

#include <hip/hip_bfloat16.h>
#include <hipblas/hipblas.h>

typedef float hipblasLtFloat;
typedef __half hipblasLtHalf;
typedef hip_bfloat16 hipblasLtBfloat16;
typedef int8_t hipblasLtInt8;
typedef int32_t hipblasLtInt32;
