// What CUDA's driver API and its likeness in HIP define alike, but under other names.
#pragma once

#include <stddef.h>

// clang-format off
#define ANYWARP_ARRAY_FORMATS(P)                                                                   \
  P##_UNSIGNED_INT8 = 1, P##_UNSIGNED_INT16, P##_UNSIGNED_INT32, P##_SIGNED_INT8 = 8,              \
  P##_SIGNED_INT16, P##_SIGNED_INT32, P##_HALF = 0x10, P##_FLOAT = 0x20

#define ANYWARP_FUNCTION_ATTRIBUTES(P)                                                             \
  P##_MAX_THREADS_PER_BLOCK, P##_SHARED_SIZE_BYTES, P##_CONST_SIZE_BYTES, P##_LOCAL_SIZE_BYTES,    \
  P##_NUM_REGS, P##_PTX_VERSION, P##_BINARY_VERSION, P##_CACHE_MODE_CA,                            \
  P##_MAX_DYNAMIC_SHARED_SIZE_BYTES, P##_PREFERRED_SHARED_MEMORY_CARVEOUT

#define ANYWARP_POINTER_ATTRIBUTES(P)                                                              \
  P##_CONTEXT = 1, P##_MEMORY_TYPE, P##_DEVICE_POINTER, P##_HOST_POINTER, P##_IS_MANAGED = 8,      \
  P##_DEVICE_ORDINAL, P##_RANGE_START_ADDR = 11, P##_RANGE_SIZE, P##_MAPPED,                     \
  P##_ALLOWED_HANDLE_TYPES, P##_MEMPOOL_HANDLE = 17
// clang-format on

#define ANYWARP_COPY_END(end, Kind, Pointee, Address, Handle) \
  Kind end##MemoryType;                                       \
  Pointee* end##Host;                                         \
  Address end##Device;                                        \
  Handle end##Array;

#define ANYWARP_COPY_2D(Kind, Address, Handle)             \
  size_t srcXInBytes, srcY;                                \
  ANYWARP_COPY_END(src, Kind, const void, Address, Handle) \
  size_t srcPitch, dstXInBytes, dstY;                      \
  ANYWARP_COPY_END(dst, Kind, void, Address, Handle)       \
  size_t dstPitch, WidthInBytes, Height;

#define ANYWARP_COPY_3D(Kind, Address, Handle)                 \
  size_t srcXInBytes, srcY, srcZ, srcLOD;                      \
  ANYWARP_COPY_END(src, Kind, const void, Address, Handle)     \
  void* reserved0;                                             \
  size_t srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD; \
  ANYWARP_COPY_END(dst, Kind, void, Address, Handle)           \
  void* reserved1;                                             \
  size_t dstPitch, dstHeight, WidthInBytes, Height, Depth;

#define ANYWARP_ARRAY_2D(Kind) \
  size_t Width, Height;        \
  Kind Format;                 \
  unsigned NumChannels;

#define ANYWARP_ARRAY_3D(Kind) \
  size_t Width, Height, Depth; \
  Kind Format;                 \
  unsigned NumChannels, Flags;

#define ANYWARP_ALLOCATION_FLAGS                         \
  struct {                                               \
    unsigned char compressionType, gpuDirectRDMACapable; \
    unsigned short usage;                                \
    unsigned char reserved[4];                           \
  } allocFlags;
