// The parts of the C and C++ libraries that device code may call, apart from mathematics.
#pragma once

#include <anywarp/device/primitives.h>
#include <anywarp/qualifiers.h>
#include <stddef.h>

ANYWARP_DEVICE long long clock64() { return __anywarp_clock(); }
ANYWARP_DEVICE void __nanosleep(unsigned nanoseconds) { __anywarp_sleep(nanoseconds); }
[[noreturn]] ANYWARP_DEVICE void __trap() { __anywarp_trap(); }
[[noreturn]] ANYWARP_DEVICE void __brkpt() { __anywarp_trap(); }

#ifndef ANYWARP_SINGLE_PASS
extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
}

ANYWARP_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
ANYWARP_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

ANYWARP_DEVICE long clock() { return __anywarp_clock(); }

[[noreturn]] ANYWARP_DEVICE void abort() { __anywarp_trap(); }
[[noreturn]] ANYWARP_DEVICE void __assert_fail(const char* condition, const char* file,
                                               unsigned line, const char* function) {
  __anywarp_assert_failed(condition, file, line, function);
}

__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void*, void*) noexcept {}
__device__ inline void operator delete[](void*, void*) noexcept {}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void operator delete(void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete(void* pointer, size_t) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer, size_t) noexcept { free(pointer); }
#pragma clang diagnostic pop
#endif
