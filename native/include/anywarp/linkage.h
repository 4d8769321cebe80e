// What the declarations of exported functions use.
#pragma once

#ifdef __cplusplus
#define ANYWARP_DEFAULT(value) = value
#else
#define ANYWARP_DEFAULT(value)
#endif

// Binds a declaration to the export in which stream 0 is the calling thread's own.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define ANYWARP_PER_THREAD(symbol) __asm__(#symbol)
#else
#define ANYWARP_PER_THREAD(symbol)
#endif
