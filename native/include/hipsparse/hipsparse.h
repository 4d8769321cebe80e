// hipSPARSE is cuSPARSE under other names.
#pragma once

#include <cusparse.h>
#include <hip/hip_complex.h>
#include <hip/library_types.h>

#include <anywarp/generated/hipsparse_names.h>

// Spellings that CUDA has retired.
#define HIPSPARSE_ORDER_COLUMN CUSPARSE_ORDER_COL
#define HIPSPARSE_MV_ALG_DEFAULT CUSPARSE_SPMV_ALG_DEFAULT
#define HIPSPARSE_COOMV_ALG CUSPARSE_SPMV_COO_ALG1
#define HIPSPARSE_CSRMV_ALG1 CUSPARSE_SPMV_CSR_ALG1
#define HIPSPARSE_CSRMV_ALG2 CUSPARSE_SPMV_CSR_ALG2
#define HIPSPARSE_MM_ALG_DEFAULT CUSPARSE_SPMM_ALG_DEFAULT
#define HIPSPARSE_CSRMM_ALG1 CUSPARSE_SPMM_CSR_ALG1
#define HIPSPARSE_CSR2CSC_ALG2 CUSPARSE_CSR2CSC_ALG1
