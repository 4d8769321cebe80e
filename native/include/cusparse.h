// cuSPARSE's generic API, and the conversions and the incomplete LU that go with it.
#pragma once

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>
#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

#define CUSPARSE_H_
#define CUSPARSEAPI
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 2
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

typedef enum {
  CUSPARSE_STATUS_SUCCESS,
  CUSPARSE_STATUS_NOT_INITIALIZED,
  CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE,
  CUSPARSE_STATUS_ARCH_MISMATCH,
  CUSPARSE_STATUS_MAPPING_ERROR,
  CUSPARSE_STATUS_EXECUTION_FAILED,
  CUSPARSE_STATUS_INTERNAL_ERROR,
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSPARSE_STATUS_ZERO_PIVOT,
  CUSPARSE_STATUS_NOT_SUPPORTED,
  CUSPARSE_STATUS_INSUFFICIENT_RESOURCES,
} cusparseStatus_t;

typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN } cusparseDirection_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_FORMAT_CSR = 1, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO } cusparseFormat_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;
typedef enum {
  CUSPARSE_SOLVE_POLICY_NO_LEVEL,
  CUSPARSE_SOLVE_POLICY_USE_LEVEL
} cusparseSolvePolicy_t;
typedef enum {
  CUSPARSE_MATRIX_TYPE_GENERAL,
  CUSPARSE_MATRIX_TYPE_SYMMETRIC,
  CUSPARSE_MATRIX_TYPE_HERMITIAN,
  CUSPARSE_MATRIX_TYPE_TRIANGULAR,
} cusparseMatrixType_t;
typedef enum {
  CUSPARSE_OPERATION_NON_TRANSPOSE,
  CUSPARSE_OPERATION_TRANSPOSE,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
} cusparseOperation_t;

// An algorithm is a hint.
typedef enum {
  CUSPARSE_SPMV_ALG_DEFAULT = 0,
  CUSPARSE_SPMV_COO_ALG1 = 1,
  CUSPARSE_SPMV_CSR_ALG1 = 2,
  CUSPARSE_SPMV_CSR_ALG2 = 3,
  CUSPARSE_SPMV_COO_ALG2 = 4,
} cusparseSpMVAlg_t;
typedef enum {
  CUSPARSE_SPMM_ALG_DEFAULT = 0,
  CUSPARSE_SPMM_COO_ALG1 = 1,
  CUSPARSE_SPMM_COO_ALG2 = 2,
  CUSPARSE_SPMM_COO_ALG3 = 3,
  CUSPARSE_SPMM_CSR_ALG1 = 4,
  CUSPARSE_SPMM_COO_ALG4 = 5,
  CUSPARSE_SPMM_CSR_ALG2 = 6,
  CUSPARSE_SPMM_CSR_ALG3 = 12,
} cusparseSpMMAlg_t;
typedef enum {
  CUSPARSE_SPGEMM_DEFAULT,
  CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC,
  CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC,
  CUSPARSE_SPGEMM_ALG1,
  CUSPARSE_SPGEMM_ALG2,
  CUSPARSE_SPGEMM_ALG3,
} cusparseSpGEMMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum { CUSPARSE_CSR2CSC_ALG_DEFAULT = 1, CUSPARSE_CSR2CSC_ALG1 = 1 } cusparseCsr2CscAlg_t;

typedef struct cusparseContext* cusparseHandle_t;
typedef struct cusparseMatDescr* cusparseMatDescr_t;
typedef struct cusparseSpVecDescr* cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr* cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr* cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr* cusparseDnMatDescr_t;
typedef const struct cusparseSpVecDescr* cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr* cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr* cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr* cusparseConstDnMatDescr_t;
typedef struct cusparseSpGEMMDescr* cusparseSpGEMMDescr_t;
typedef struct cusparseSpSVDescr* cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr* cusparseSpSMDescr_t;
typedef struct csrilu02Info* csrilu02Info_t;

#ifdef __cplusplus
extern "C" {
#endif

const char* cusparseGetErrorName(cusparseStatus_t status);
const char* cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version);
cusparseStatus_t cusparseCreate(cusparseHandle_t* handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode);

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* a);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t a);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t a, cusparseMatrixType_t value);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t a, cusparseFillMode_t value);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t a, cusparseDiagType_t value);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t a, cusparseIndexBase_t value);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t a);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t a);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t a);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t a);

// Each of these has a twin for constant data, such as cusparseCreateConstCsr.
#define ANYWARP_SPARSE_TWINS(Const, Data)                                                         \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* x, int64_t size,   \
                                                Data* values, cudaDataType type);                 \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t x, int64_t* size,      \
                                             Data** values, cudaDataType* type);                  \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t x,               \
                                                   Data** values);                                \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t* a, int64_t rows,   \
                                                int64_t columns, int64_t leading, Data* values,   \
                                                cudaDataType type, cusparseOrder_t order);        \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t a, int64_t* rows,      \
                                             int64_t* columns, int64_t* leading, Data** values,   \
                                             cudaDataType* type, cusparseOrder_t* order);         \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t a,               \
                                                   Data** values);                                \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                  \
      cusparse##Const##SpVecDescr_t* x, int64_t size, int64_t count, Data* indices, Data* values, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);                \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t x, int64_t* size,      \
                                             int64_t* count, Data** indices, Data** values,       \
                                             cusparseIndexType_t* indexType,                      \
                                             cusparseIndexBase_t* base, cudaDataType* type);      \
  cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t x,               \
                                                   Data** values);                                \
  ANYWARP_SPARSE_COMPRESSED(Const, Data, Csr)                                                     \
  ANYWARP_SPARSE_COMPRESSED(Const, Data, Csc)                                                     \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                    \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count,             \
      Data* rowIndices, Data* columnIndices, Data* values, cusparseIndexType_t indexType,         \
      cusparseIndexBase_t base, cudaDataType type);                                               \
  cusparseStatus_t cusparse##Const##CooGet(                                                       \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,           \
      Data** rowIndices, Data** columnIndices, Data** values, cusparseIndexType_t* indexType,     \
      cusparseIndexBase_t* base, cudaDataType* type);                                             \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t a, Data** values);
#define ANYWARP_SPARSE_COMPRESSED(Const, Data, Format)                                  \
  cusparseStatus_t cusparseCreate##Const##Format(                                       \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count,   \
      Data* offsets, Data* indices, Data* values, cusparseIndexType_t offsetType,       \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);      \
  cusparseStatus_t cusparse##Const##Format##Get(                                        \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count, \
      Data** offsets, Data** indices, Data** values, cusparseIndexType_t* offsetType,   \
      cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type);
ANYWARP_SPARSE_TWINS(, void)
ANYWARP_SPARSE_TWINS(Const, const void)
#undef ANYWARP_SPARSE_COMPRESSED
#undef ANYWARP_SPARSE_TWINS

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t x);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t a);
cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t x);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t a);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t x, void* values);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t a, void* values);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t x, void* values);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t a, void* values);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t a, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t a, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t a, void* rowIndices,
                                        void* columnIndices, void* values);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t a, int64_t* rows, int64_t* columns,
                                      int64_t* count);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t a, cusparseFormat_t* format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t a, cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t a, cusparseSpMatAttribute_t which,
                                           const void* value, size_t bytes);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t a,
                                           cusparseSpMatAttribute_t which, void* value,
                                           size_t bytes);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t a, int count, int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t a, int* count,
                                              int64_t* stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t a, int count, int64_t offsetStride,
                                            int64_t entryStride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t a, int count, int64_t stride);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t a, int* count);

// The steps of one operation share their first parameters.
#define ANYWARP_SPMV                                                              \
  cusparseHandle_t handle, cusparseOperation_t opA, const void *alpha,            \
      cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void *beta, \
      cusparseDnVecDescr_t y, cudaDataType compute, cusparseSpMVAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(ANYWARP_SPMV, size_t* bytes);
cusparseStatus_t cusparseSpMV_preprocess(ANYWARP_SPMV, void* buffer);
cusparseStatus_t cusparseSpMV(ANYWARP_SPMV, void* buffer);

#define ANYWARP_SPARSE_PRODUCT \
  cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha
#define ANYWARP_SPMM                                                                \
  ANYWARP_SPARSE_PRODUCT, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, \
      const void *beta, cusparseDnMatDescr_t c, cudaDataType compute, cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMM_bufferSize(ANYWARP_SPMM, size_t* bytes);
cusparseStatus_t cusparseSpMM_preprocess(ANYWARP_SPMM, void* buffer);
cusparseStatus_t cusparseSpMM(ANYWARP_SPMM, void* buffer);

#define ANYWARP_SDDMM                                                               \
  ANYWARP_SPARSE_PRODUCT, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, \
      const void *beta, cusparseSpMatDescr_t c, cudaDataType compute, cusparseSDDMMAlg_t algorithm
cusparseStatus_t cusparseSDDMM_bufferSize(ANYWARP_SDDMM, size_t* bytes);
cusparseStatus_t cusparseSDDMM_preprocess(ANYWARP_SDDMM, void* buffer);
cusparseStatus_t cusparseSDDMM(ANYWARP_SDDMM, void* buffer);

#define ANYWARP_SPGEMM                                                              \
  ANYWARP_SPARSE_PRODUCT, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, \
      const void *beta, cusparseSpMatDescr_t c, cudaDataType compute,               \
      cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t state
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* state);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state);
cusparseStatus_t cusparseSpGEMM_workEstimation(ANYWARP_SPGEMM, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_estimateMemory(ANYWARP_SPGEMM, float fraction, size_t* bytes,
                                               void* buffer, size_t* computeBytes);
cusparseStatus_t cusparseSpGEMM_compute(ANYWARP_SPGEMM, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_copy(ANYWARP_SPGEMM);

#define ANYWARP_SPSV                                                                    \
  cusparseHandle_t handle, cusparseOperation_t opA, const void *alpha,                  \
      cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, \
      cudaDataType compute, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t state
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* state);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t state);
cusparseStatus_t cusparseSpSV_bufferSize(ANYWARP_SPSV, size_t* bytes);
cusparseStatus_t cusparseSpSV_analysis(ANYWARP_SPSV, void* buffer);
cusparseStatus_t cusparseSpSV_solve(ANYWARP_SPSV);

#define ANYWARP_SPSM                                                                \
  ANYWARP_SPARSE_PRODUCT, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, \
      cusparseDnMatDescr_t c, cudaDataType compute, cusparseSpSMAlg_t algorithm,    \
      cusparseSpSMDescr_t state
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* state);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state);
cusparseStatus_t cusparseSpSM_bufferSize(ANYWARP_SPSM, size_t* bytes);
cusparseStatus_t cusparseSpSM_analysis(ANYWARP_SPSM, void* buffer);
cusparseStatus_t cusparseSpSM_solve(ANYWARP_SPSM);

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha,
                               cusparseConstSpVecDescr_t x, const void* beta,
                               cusparseDnVecDescr_t y);
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y);

#define ANYWARP_TO_DENSE                                                        \
  cusparseHandle_t handle, cusparseConstSpMatDescr_t a, cusparseDnMatDescr_t b, \
      cusparseSparseToDenseAlg_t algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(ANYWARP_TO_DENSE, size_t* bytes);
cusparseStatus_t cusparseSparseToDense(ANYWARP_TO_DENSE, void* buffer);

#define ANYWARP_TO_SPARSE                                                       \
  cusparseHandle_t handle, cusparseConstDnMatDescr_t a, cusparseSpMatDescr_t b, \
      cusparseDenseToSparseAlg_t algorithm
cusparseStatus_t cusparseDenseToSparse_bufferSize(ANYWARP_TO_SPARSE, size_t* bytes);
cusparseStatus_t cusparseDenseToSparse_analysis(ANYWARP_TO_SPARSE, void* buffer);
cusparseStatus_t cusparseDenseToSparse_convert(ANYWARP_TO_SPARSE, void* buffer);

#define ANYWARP_CSR_TO_CSC                                                                       \
  cusparseHandle_t handle, int rows, int columns, int count, const void *values,                 \
      const int *offsets, const int *indices, void *newValues, int *newOffsets, int *newIndices, \
      cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,                      \
      cusparseCsr2CscAlg_t algorithm
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(ANYWARP_CSR_TO_CSC, size_t* bytes);
cusparseStatus_t cusparseCsr2cscEx2(ANYWARP_CSR_TO_CSC, void* buffer);

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rowIndices, int count,
                                  int rows, int* offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int count, int rows,
                                  int* rowIndices, cusparseIndexBase_t base);
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int count, int* order);

#define ANYWARP_SPARSE_SORT cusparseHandle_t handle, int rows, int columns, int count
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(ANYWARP_SPARSE_SORT, const int*, const int*,
                                                size_t* bytes);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(ANYWARP_SPARSE_SORT, const int*, const int*,
                                                size_t* bytes);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(ANYWARP_SPARSE_SORT, const int*, const int*,
                                                size_t* bytes);
cusparseStatus_t cusparseXcsrsort(ANYWARP_SPARSE_SORT, cusparseMatDescr_t a, const int* offsets,
                                  int* indices, int* order, void* buffer);
cusparseStatus_t cusparseXcscsort(ANYWARP_SPARSE_SORT, cusparseMatDescr_t a, const int* offsets,
                                  int* indices, int* order, void* buffer);
cusparseStatus_t cusparseXcoosortByRow(ANYWARP_SPARSE_SORT, int* rowIndices, int* columnIndices,
                                       int* order, void* buffer);
cusparseStatus_t cusparseXcoosortByColumn(ANYWARP_SPARSE_SORT, int* rowIndices, int* columnIndices,
                                          int* order, void* buffer);

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int* position);

#define ANYWARP_SPARSE_LETTERS(X) \
  X(S, float, CUDA_R_32F)         \
  X(D, double, CUDA_R_64F)        \
  X(C, cuComplex, CUDA_C_32F)     \
  X(Z, cuDoubleComplex, CUDA_C_64F)
#define ANYWARP_ILU(T)                                                           \
  cusparseHandle_t handle, int rows, int count, cusparseMatDescr_t a, T *values, \
      const int *offsets, const int *indices, csrilu02Info_t info
#define ANYWARP_NNZ(T)                                                           \
  cusparseHandle_t handle, cusparseDirection_t direction, int rows, int columns, \
      cusparseMatDescr_t a, const T *values, int leading, int *counts, int *total
#define ANYWARP_DECLARE(letter, T, type)                                                     \
  cusparseStatus_t cusparse##letter##nnz(ANYWARP_NNZ(T));                                    \
  cusparseStatus_t cusparse##letter##csrilu02_bufferSize(ANYWARP_ILU(T), int* bytes);        \
  cusparseStatus_t cusparse##letter##csrilu02_analysis(ANYWARP_ILU(const T),                 \
                                                       cusparseSolvePolicy_t, void* buffer); \
  cusparseStatus_t cusparse##letter##csrilu02(ANYWARP_ILU(T), cusparseSolvePolicy_t, void* buffer);
ANYWARP_SPARSE_LETTERS(ANYWARP_DECLARE)
#undef ANYWARP_DECLARE

#ifdef __cplusplus
}
#endif
