// cuFFT's plans by data type. Its callbacks and its plans over several GPUs are refused by name.
#pragma once

#include <cufft.h>

#define _CUFFTXT_H_
#define MAX_CUDA_DESCRIPTOR_GPUS 64

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
} cufftXtCopyType;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
} cufftXtCallbackType;

#define ANYWARP_FFT_CALLBACKS(letter, T)                                                    \
  typedef T (*cufftCallbackLoad##letter)(void* in, size_t offset, void* own, void* shared); \
  typedef void (*cufftCallbackStore##letter)(void* out, size_t offset, T value, void* own,  \
                                             void* shared);
ANYWARP_FFT_CALLBACKS(C, cufftComplex)
ANYWARP_FFT_CALLBACKS(Z, cufftDoubleComplex)
ANYWARP_FFT_CALLBACKS(R, cufftReal)
ANYWARP_FFT_CALLBACKS(D, cufftDoubleReal)
#undef ANYWARP_FFT_CALLBACKS

typedef struct cudaXtDesc_t {
  int version, nGPUs, GPUs[MAX_CUDA_DESCRIPTOR_GPUS];
  void* data[MAX_CUDA_DESCRIPTOR_GPUS];
  size_t size[MAX_CUDA_DESCRIPTOR_GPUS];
  void* cudaXtState;
} cudaXtDesc;

typedef struct cudaLibXtDesc_t {
  int version;
  cudaXtDesc* descriptor;
  int library, subFormat;
  void* libDescriptor;
} cudaLibXtDesc;

#ifdef __cplusplus
extern "C" {
#endif

#define ANYWARP_FFT_TYPED                                                          \
  cufftHandle plan, int rank, long long *n, long long *inembed, long long istride, \
      long long idist, cudaDataType inType, long long *onembed, long long ostride, \
      long long odist, cudaDataType outType, long long batch, size_t *workBytes,   \
      cudaDataType computeType
cufftResult cufftXtMakePlanMany(ANYWARP_FFT_TYPED);
cufftResult cufftXtGetSizeMany(ANYWARP_FFT_TYPED);
cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);

#define ANYWARP_FFT_REFUSED(X)                                                  \
  X(cufftXtSetGPUs, cufftHandle, int, int*)                                     \
  X(cufftXtMalloc, cufftHandle, cudaLibXtDesc**, cufftXtSubFormat)              \
  X(cufftXtFree, cudaLibXtDesc*)                                                \
  X(cufftXtMemcpy, cufftHandle, void*, void*, cufftXtCopyType)                  \
  X(cufftXtExecDescriptorC2C, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int) \
  X(cufftXtExecDescriptorZ2Z, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int) \
  X(cufftXtSetCallback, cufftHandle, void**, cufftXtCallbackType, void**)
#define ANYWARP_DECLARE(name, ...) cufftResult name(__VA_ARGS__);
ANYWARP_FFT_REFUSED(ANYWARP_DECLARE)
#undef ANYWARP_DECLARE

#ifdef __cplusplus
}
#endif
