// hipFFT is cuFFT under other names.
#pragma once

#include <cufftXt.h>
#include <hip/hip_complex.h>
#include <hip/library_types.h>

#include <anywarp/generated/hipfft_names.h>

#define HIPFFT_BACKWARD CUFFT_INVERSE
typedef libraryPropertyType hipfftLibraryPropertyType;
#define HIPFFT_MAJOR_VERSION MAJOR_VERSION
#define HIPFFT_MINOR_VERSION MINOR_VERSION
#define HIPFFT_PATCH_LEVEL PATCH_LEVEL
