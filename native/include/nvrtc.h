// Compilation at run time.
#pragma once

#include <stdlib.h>

// clang-format off
#define ANYWARP_RTC_RESULTS(X) \
  X(SUCCESS) \
  X(ERROR_OUT_OF_MEMORY) \
  X(ERROR_PROGRAM_CREATION_FAILURE) \
  X(ERROR_INVALID_INPUT) \
  X(ERROR_INVALID_PROGRAM) \
  X(ERROR_INVALID_OPTION) \
  X(ERROR_COMPILATION) \
  X(ERROR_BUILTIN_OPERATION_FAILURE) \
  X(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
  X(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) \
  X(ERROR_NAME_EXPRESSION_NOT_VALID) \
  X(ERROR_INTERNAL_ERROR) \
  X(ERROR_TIME_FILE_WRITE_FAILED)
// clang-format on

#define ANYWARP_ENUMERATOR(name) NVRTC_##name,
typedef enum { ANYWARP_RTC_RESULTS(ANYWARP_ENUMERATOR) } nvrtcResult;
#undef ANYWARP_ENUMERATOR

typedef struct _nvrtcProgram* nvrtcProgram;

#include <anywarp/generated/nvrtc_functions.h>
