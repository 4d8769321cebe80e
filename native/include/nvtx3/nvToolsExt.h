// NVTX annotations. They do nothing, as NVIDIA's do when no profiler is attached.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ANYWARP_NVTX static __inline__ __attribute__((unused))
#define ANYWARP_NVTX_EVENTS(suffix, Event)                                            \
  ANYWARP_NVTX void nvtxMark##suffix(const Event* event) {}                           \
  ANYWARP_NVTX nvtxRangeId_t nvtxRangeStart##suffix(const Event* event) { return 0; } \
  ANYWARP_NVTX int nvtxRangePush##suffix(const Event* event) { return NVTX_NO_PUSH_POP_TRACKING; }
#define ANYWARP_NVTX_NAMES(suffix, Letter)                                                       \
  ANYWARP_NVTX_EVENTS(suffix, Letter)                                                            \
  ANYWARP_NVTX void nvtxNameCategory##suffix(uint32_t category, const Letter* name) {}           \
  ANYWARP_NVTX void nvtxNameOsThread##suffix(uint32_t thread, const Letter* name) {}             \
  ANYWARP_NVTX void nvtxNameCudaDevice##suffix(int device, const Letter* name) {}                \
  ANYWARP_NVTX void nvtxNameCudaStream##suffix(const void* stream, const Letter* name) {}        \
  ANYWARP_NVTX void nvtxNameCudaEvent##suffix(const void* event, const Letter* name) {}          \
  ANYWARP_NVTX void nvtxNameCuDevice##suffix(int device, const Letter* name) {}                  \
  ANYWARP_NVTX void nvtxNameCuContext##suffix(const void* context, const Letter* name) {}        \
  ANYWARP_NVTX void nvtxNameCuStream##suffix(const void* stream, const Letter* name) {}          \
  ANYWARP_NVTX void nvtxNameCuEvent##suffix(const void* event, const Letter* name) {}            \
  ANYWARP_NVTX nvtxDomainHandle_t nvtxDomainCreate##suffix(const Letter* name) { return NULL; }  \
  ANYWARP_NVTX void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain, uint32_t category, \
                                                   const Letter* name) {}                        \
  ANYWARP_NVTX nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain,    \
                                                                   const Letter* text) {         \
    return NULL;                                                                                 \
  }

ANYWARP_NVTX_NAMES(A, char)
ANYWARP_NVTX_NAMES(W, wchar_t)
ANYWARP_NVTX_EVENTS(Ex, nvtxEventAttributes_t)

ANYWARP_NVTX void nvtxInitialize(const void* reserved) {}
ANYWARP_NVTX void nvtxRangeEnd(nvtxRangeId_t range) {}
ANYWARP_NVTX int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
ANYWARP_NVTX void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
ANYWARP_NVTX void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {}
ANYWARP_NVTX void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
ANYWARP_NVTX int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return nvtxRangePop(); }
ANYWARP_NVTX int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                       const nvtxEventAttributes_t* event) {
  return nvtxRangePushEx(event);
}
ANYWARP_NVTX nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                  const nvtxEventAttributes_t* event) {
  return 0;
}
#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
