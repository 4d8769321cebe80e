// What the C++ ABI expects of a device's C library.
#include "library.h"

extern "C" {
[[noreturn]] void __anywarp_trap();
void* __anywarp_malloc(unsigned long bytes);
void __anywarp_free(void* pointer);
}

ANYWARP_LIBRARY void* malloc(unsigned long bytes) { return __anywarp_malloc(bytes); }
ANYWARP_LIBRARY void free(void* pointer) { __anywarp_free(pointer); }

// What the C++ library's constexpr functions call when they run outside the compiler.
ANYWARP_LIBRARY unsigned long strlen(const char* text) {
  unsigned long length = 0;
  while (text[length]) length++;
  return length;
}

ANYWARP_LIBRARY int memcmp(const void* left, const void* right, unsigned long bytes) {
  auto *a = static_cast<const unsigned char*>(left), *b = static_cast<const unsigned char*>(right);
  for (; bytes; bytes--, a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

ANYWARP_LIBRARY void __cxa_pure_virtual() { __anywarp_trap(); }
ANYWARP_LIBRARY void __cxa_deleted_virtual() { __anywarp_trap(); }
