// The part of CUDA's runtime API that this program uses, on OpenCL. It is yours to change.
//
// Device memory is OpenCL's shared virtual memory, so pointers into it behave as CUDA's do. All the
// streams of a device share one in-order queue. OPENCL_DEVICE chooses a platform or a device by
// part of its name; without it, the first platform with a GPU is used, or else the first of all.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <map>
#include <mutex>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

// These declarations stand in for <CL/cl.h>, so that the build needs only the library.
namespace ocl {
using Handle = void*;
enum : unsigned {
  CL_PLATFORM_NAME = 0x902,
  CL_DEVICE_TYPE_GPU = 4,
  CL_DEVICE_TYPE_ALL = 0xffffffff,
  CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100c,
  CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
  CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101e,
  CL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_DEVICE_NAME = 0x102b,
  CL_DEVICE_SVM_CAPABILITIES = 0x1053,
  CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 2,
  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
  CL_MEM_READ_WRITE = 1,
  CL_MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
  CL_QUEUE_PROFILING_ENABLE = 2,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_EXEC_INFO_SVM_PTRS = 0x11b6,
  CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3,
  CL_PROFILING_COMMAND_END = 0x1283
};
extern "C" {
int clGetPlatformIDs(unsigned, Handle*, unsigned*);
int clGetPlatformInfo(Handle, unsigned, size_t, void*, size_t*);
int clGetDeviceIDs(Handle, uint64_t, unsigned, Handle*, unsigned*);
int clGetDeviceInfo(Handle, unsigned, size_t, void*, size_t*);
Handle clCreateContext(const intptr_t*, unsigned, const Handle*, void*, void*, int*);
Handle clCreateCommandQueue(Handle, Handle, uint64_t, int*);
Handle clCreateProgramWithSource(Handle, unsigned, const char**, const size_t*, int*);
int clBuildProgram(Handle, unsigned, const Handle*, const char*, void*, void*);
int clGetProgramBuildInfo(Handle, Handle, unsigned, size_t, void*, size_t*);
Handle clCreateKernel(Handle, const char*, int*);
int clSetKernelArg(Handle, unsigned, size_t, const void*);
int clSetKernelArgSVMPointer(Handle, unsigned, const void*);
int clSetKernelExecInfo(Handle, unsigned, size_t, const void*);
void* clSVMAlloc(Handle, uint64_t, size_t, unsigned);
void clSVMFree(Handle, void*);
int clEnqueueSVMMemcpy(Handle, unsigned, void*, const void*, size_t, unsigned, const Handle*,
                       Handle*);
int clEnqueueSVMMemFill(Handle, void*, const void*, size_t, size_t, unsigned, const Handle*,
                        Handle*);
int clEnqueueNDRangeKernel(Handle, Handle, unsigned, const size_t*, const size_t*, const size_t*,
                           unsigned, const Handle*, Handle*);
int clEnqueueMarkerWithWaitList(Handle, unsigned, const Handle*, Handle*);
int clEnqueueBarrierWithWaitList(Handle, unsigned, const Handle*, Handle*);
int clWaitForEvents(unsigned, const Handle*);
int clGetEventInfo(Handle, unsigned, size_t, void*, size_t*);
int clGetEventProfilingInfo(Handle, unsigned, size_t, void*, size_t*);
int clReleaseEvent(Handle);
int clFlush(Handle);
int clFinish(Handle);
}
}  // namespace ocl

// Vector types, and the functions that CUDA gives host code unasked.

#define OCL_VECTORS(name, T)                                                    \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##1 make_##name##1(T x) { return {x}; }                            \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                    \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }            \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
OCL_VECTORS(char, signed char)
OCL_VECTORS(uchar, unsigned char)
OCL_VECTORS(short, short) OCL_VECTORS(ushort, unsigned short) OCL_VECTORS(int, int)
    OCL_VECTORS(uint, unsigned) OCL_VECTORS(long, long) OCL_VECTORS(ulong, unsigned long)
        OCL_VECTORS(longlong, long long) OCL_VECTORS(ulonglong, unsigned long long)
            OCL_VECTORS(float, float) OCL_VECTORS(double, double)

                struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#define OCL_MIN_MAX(R, A, B)                                        \
  inline R(min)(A a, B b) { return (R)b < (R)a || a != a ? b : a; } \
  inline R(max)(A a, B b) { return (R)a < (R)b || a != a ? b : a; }
#define OCL_PAIR(A, B) \
  OCL_MIN_MAX(A, A, A) OCL_MIN_MAX(B, B, B) OCL_MIN_MAX(B, A, B) OCL_MIN_MAX(B, B, A)
#ifdef OCL_KERNEL_FILE
OCL_PAIR(int, unsigned)
OCL_PAIR(long, unsigned long)
OCL_PAIR(long long, unsigned long long) OCL_PAIR(float, double) inline float rsqrtf(float x) {
  return 1 / sqrtf(x);
}
inline double rsqrt(double x) { return 1 / sqrt(x); }
#endif

// @optional
// Complex numbers.

typedef float2 oclFloatComplex, oclComplex;
typedef double2 oclDoubleComplex;
template <class Z>
auto oclCreal(Z z) {
  return z.x;
}
template <class Z>
auto oclCimag(Z z) {
  return z.y;
}
template <class Z>
auto oclCabs(Z z) {
  return hypot(z.x, z.y);
}
template <class Z>
Z oclConj(Z z) {
  return {z.x, -z.y};
}
template <class Z>
Z oclCadd(Z a, Z b) {
  return {a.x + b.x, a.y + b.y};
}
template <class Z>
Z oclCsub(Z a, Z b) {
  return {a.x - b.x, a.y - b.y};
}
template <class Z>
Z oclCmul(Z a, Z b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
template <class Z>
Z oclCfma(Z a, Z b, Z c) {
  return oclCadd(oclCmul(a, b), c);
}
template <class Z>
Z oclCdiv(Z a, Z b) {
  auto shrink = 1 / (fabs(b.x) + fabs(b.y));
  b = {b.x * shrink, b.y * shrink}, a = oclCmul(Z{a.x * shrink, a.y * shrink}, oclConj(b));
  return {a.x / (b.x * b.x + b.y * b.y), a.y / (b.x * b.x + b.y * b.y)};
}
inline float2 make_oclFloatComplex(float x, float y) { return {x, y}; }
inline float2 make_oclComplex(float x, float y) { return {x, y}; }
inline double2 make_oclDoubleComplex(double x, double y) { return {x, y}; }
inline double2 oclComplexFloatToDouble(float2 z) { return {z.x, z.y}; }
inline float2 oclComplexDoubleToFloat(double2 z) { return {(float)z.x, (float)z.y}; }

// @end
// Errors. Their numbers and texts are CUDA's, so that the program prints what it did.

#define OCL_ERRORS(X) FROM_THE_CATALOG
#define OCL_ERROR(name, value, text) ocl##name = value,
enum oclError_t { OCL_ERRORS(OCL_ERROR) };
#undef OCL_ERROR
inline const char* oclGetErrorName(oclError_t error) {
#define OCL_ERROR(name, value, text) \
  if (error == value) return "cuda" #name;
  OCL_ERRORS(OCL_ERROR)
#undef OCL_ERROR
  return "unrecognized error code";
}
inline const char* oclGetErrorString(oclError_t error) {
#define OCL_ERROR(name, value, text) \
  if (error == value) return text;
  OCL_ERRORS(OCL_ERROR)
#undef OCL_ERROR
  return "unrecognized error code";
}
// Programs test for these, though nothing here returns them.
static_assert(oclErrorNoDevice && oclErrorUnknown && oclErrorIllegalAddress &&
              oclErrorInsufficientDriver);

// A kernel that fails an assertion writes its line here; one that traps, the negative of that.
inline int oclFailedLine;

namespace ocl {

// For what CUDA would have done and this driver cannot: going on would give wrong results.
[[noreturn]] inline void stop(const std::string& why) {
  fflush(stdout);
  fprintf(stderr, "OpenCL: %s\n", why.c_str());
  _Exit(1);
}
inline void require(int status, const char* step) {
  if (status) stop("error " + std::to_string(status) + " in " + step);
}
template <class T>
T info(Handle device, unsigned what) {
  T value{};
  clGetDeviceInfo(device, what, sizeof value, &value, nullptr);
  return value;
}
struct Name {
  char text[256];
};

enum Kind { DeviceMemory, SharedWithHost, HostMemory };
struct Allocation {
  size_t bytes;
  Kind kind;
};

struct State {
  Handle context = nullptr;
  std::vector<Handle> devices, queues;
  std::map<const char*, Allocation> allocations;
  std::map<std::pair<int, const void*>, void*> symbols;
  oclError_t failure = oclSuccess;
  std::recursive_mutex mutex;

  State() {
    const char* wanted = getenv("OPENCL_DEVICE");
    Handle platforms[16], found[16];
    unsigned platformCount = 0, count = 0;
    clGetPlatformIDs(16, platforms, &platformCount);
    for (uint64_t type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL})
      for (unsigned p = 0; p < platformCount && p < 16 && devices.empty(); p++) {
        Name platform = {};
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, &platform, nullptr);
        if (clGetDeviceIDs(platforms[p], type, 16, found, &count)) continue;
        for (unsigned d = 0; d < count && d < 16; d++)
          if (info<uint64_t>(found[d], CL_DEVICE_SVM_CAPABILITIES) &&
              (!wanted || strcasestr(platform.text, wanted) ||
               strcasestr(info<Name>(found[d], CL_DEVICE_NAME).text, wanted)))
            devices.push_back(found[d]);
      }
    if (devices.empty())
      stop(std::string("found no device with shared virtual memory") + (wanted ? " named " : "") +
           (wanted ? wanted : ""));
    int status;
    context = clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, &status);
    require(status, "clCreateContext");
    for (Handle device : devices) {
      queues.push_back(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status));
      require(status, "clCreateCommandQueue");
    }
  }
};
// Never destroyed, since other objects' destructors may still free memory.
inline State& state() {
  static State& one = *new State;
  return one;
}
struct Lock : std::lock_guard<std::recursive_mutex> {
  Lock() : lock_guard(state().mutex) {}
};
inline thread_local int current = 0;
inline thread_local oclError_t lastError = oclSuccess;
inline oclError_t fail(oclError_t error) { return error ? lastError = error : error; }
inline bool exists(int device) { return device >= 0 && device < (int)state().devices.size(); }

inline std::pair<const char* const, Allocation>* allocationOf(const void* pointer) {
  Lock lock;
  auto after = state().allocations.upper_bound((const char*)pointer);
  if (after == state().allocations.begin()) return nullptr;
  auto& found = *--after;
  return (const char*)pointer < found.first + found.second.bytes ? &found : nullptr;
}
inline bool fits(const void* pointer, size_t bytes) {
  auto* found = allocationOf(pointer);
  return pointer &&
         (!found || bytes <= size_t(found->first + found->second.bytes - (const char*)pointer));
}

inline oclError_t allocate(void** pointer, size_t bytes, Kind kind) {
  if (!pointer) return fail(oclErrorInvalidValue);
  Lock lock;
  uint64_t flags = CL_MEM_READ_WRITE | (kind == SharedWithHost ? +CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
  // CUDA rounds sizes up like this, and programs that read a little too far rely on it.
  size_t room = (bytes + 511) / 512 * 512;
  *pointer = !room                ? nullptr
             : kind == HostMemory ? aligned_alloc(512, room)
                                  : clSVMAlloc(state().context, flags, room, 128);
  if (*pointer) state().allocations[(char*)*pointer] = {bytes, kind};
  return *pointer || !bytes ? oclSuccess : fail(oclErrorMemoryAllocation);
}
inline bool sharesWithHost() {
  return info<uint64_t>(state().devices[current], CL_DEVICE_SVM_CAPABILITIES) &
         CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
}
inline void copy(int device, void* to, const void* from, size_t bytes, bool waits) {
  require(clEnqueueSVMMemcpy(state().queues[device], waits, to, from, bytes, 0, nullptr, nullptr),
          "a copy");
}

// A __device__ or __constant__ variable. The host's own copy only gives the initial value.
inline void* symbol(int device, const void* host, size_t bytes) {
  Lock lock;
  void*& found = state().symbols[{device, host}];
  if (!found) {
    if (allocate(&found, bytes, DeviceMemory)) stop("no memory for a device variable");
    copy(device, found, host, bytes, true);
  }
  return found;
}

inline oclError_t finish(int device) {
  require(clFinish(state().queues[device]), "a kernel or a copy");
  Lock lock;
  auto found = state().symbols.find({device, &oclFailedLine});
  if (found != state().symbols.end() && !state().failure) {
    int line = 0;
    copy(device, &line, found->second, sizeof line, true);
    if (line > 0)
      fprintf(stderr, "a kernel's assertion failed at line %d of the CUDA source\n", line);
    if (line) state().failure = line > 0 ? oclErrorAssert : oclErrorLaunchFailure;
  }
  return fail(state().failure);
}

}  // namespace ocl

inline oclError_t oclPeekAtLastError() { return ocl::lastError; }
inline oclError_t oclGetLastError() {
  oclError_t error = ocl::lastError;
  ocl::lastError = ocl::state().failure;
  return error;
}

// Devices. They describe themselves as compute capability 8.0, for which the kernels were read.

struct oclDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerMultiprocessor, totalConstMem = 65536;
  int multiProcessorCount, maxThreadsPerBlock, clockRate, l2CacheSize, managedMemory,
      canMapHostMemory;
  int major = 8, minor = 0, warpSize = 32, regsPerBlock = 65536, maxThreadsPerMultiProcessor = 2048;
  int maxThreadsDim[3] = {1024, 1024, 64}, maxGridSize[3] = {INT_MAX, 65535, 65535};
  int unifiedAddressing = 1, concurrentKernels = 0, asyncEngineCount = 0, cooperativeLaunch = 0;
};
inline oclError_t oclGetDeviceProperties(oclDeviceProp* p, int index) {
  using namespace ocl;
  if (!exists(index)) return fail(oclErrorInvalidDevice);
  Handle device = state().devices[index];
  *p = {};
  strcpy(p->name, info<Name>(device, CL_DEVICE_NAME).text);
  p->totalGlobalMem = info<uint64_t>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  p->sharedMemPerMultiprocessor = info<uint64_t>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  p->sharedMemPerBlock =
      p->sharedMemPerMultiprocessor < 49152 ? p->sharedMemPerMultiprocessor : 49152;
  p->multiProcessorCount = info<unsigned>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  p->maxThreadsPerBlock = fmin(1024, info<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  p->clockRate = 1000 * info<unsigned>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  p->l2CacheSize = info<uint64_t>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  p->managedMemory = p->canMapHostMemory = sharesWithHost();
  return oclSuccess;
}
// @optional
enum oclDeviceAttr {
  oclDevAttrMaxThreadsPerBlock,
  oclDevAttrMaxSharedMemoryPerBlock,
  oclDevAttrWarpSize,
  oclDevAttrMultiProcessorCount,
  oclDevAttrMaxThreadsPerMultiProcessor,
  oclDevAttrClockRate,
  oclDevAttrComputeCapabilityMajor,
  oclDevAttrComputeCapabilityMinor,
  oclDevAttrL2CacheSize,
  oclDevAttrMaxGridDimX,
  oclDevAttrMaxBlockDimX,
  oclDevAttrManagedMemory
};
inline oclError_t oclDeviceGetAttribute(int* value, oclDeviceAttr attribute, int device) {
  oclDeviceProp p;
  if (oclError_t error = oclGetDeviceProperties(&p, device)) return error;
  const int values[] = {p.maxThreadsPerBlock,
                        (int)p.sharedMemPerBlock,
                        p.warpSize,
                        p.multiProcessorCount,
                        p.maxThreadsPerMultiProcessor,
                        p.clockRate,
                        p.major,
                        p.minor,
                        p.l2CacheSize,
                        p.maxGridSize[0],
                        p.maxThreadsDim[0],
                        p.managedMemory};
  return *value = values[attribute], oclSuccess;
}
// @end
inline oclError_t oclGetDeviceCount(int* count) {
  return *count = ocl::state().devices.size(), oclSuccess;
}
inline oclError_t oclGetDevice(int* device) { return *device = ocl::current, oclSuccess; }
inline oclError_t oclSetDevice(int device) {
  return ocl::exists(device) ? (ocl::current = device, oclSuccess)
                             : ocl::fail(oclErrorInvalidDevice);
}
inline oclError_t oclDeviceSynchronize() { return ocl::finish(ocl::current); }
inline oclError_t oclThreadSynchronize() { return oclDeviceSynchronize(); }
inline oclError_t oclDeviceReset() {
  ocl::finish(ocl::current);
  ocl::Lock lock;
  auto& symbols = ocl::state().symbols;
  symbols.erase(symbols.lower_bound({ocl::current, nullptr}),
                symbols.lower_bound({ocl::current + 1, nullptr}));
  return ocl::lastError = ocl::state().failure = oclSuccess;
}

// @optional
// Hints, on which no result depends.
enum oclFuncCache {
  oclFuncCachePreferNone,
  oclFuncCachePreferShared,
  oclFuncCachePreferL1,
  oclFuncCachePreferEqual
};
enum oclFuncAttribute {
  oclFuncAttributeMaxDynamicSharedMemorySize,
  oclFuncAttributePreferredSharedMemoryCarveout
};
template <class Kernel>
oclError_t oclFuncSetCacheConfig(Kernel*, oclFuncCache) {
  return oclSuccess;
}
template <class Kernel>
oclError_t oclFuncSetAttribute(Kernel*, oclFuncAttribute, int) {
  return oclSuccess;
}
inline oclError_t oclDeviceSetCacheConfig(oclFuncCache) { return oclSuccess; }
enum oclSharedMemConfig {
  oclSharedMemBankSizeDefault,
  oclSharedMemBankSizeFourByte,
  oclSharedMemBankSizeEightByte
};
enum {
  oclDeviceScheduleAuto,
  oclDeviceScheduleSpin,
  oclDeviceScheduleYield,
  oclDeviceScheduleBlockingSync = 4,
  oclDeviceMapHost = 8
};
inline oclError_t oclDeviceSetSharedMemConfig(oclSharedMemConfig) { return oclSuccess; }
inline oclError_t oclSetDeviceFlags(unsigned) { return oclSuccess; }
inline oclError_t oclProfilerStart() { return oclSuccess; }
inline oclError_t oclProfilerStop() { return oclSuccess; }

// @end
// Streams and events.

struct oclStream {
  int device;
};
struct oclEvent {
  ocl::Handle marker;
  unsigned flags;
};
typedef oclStream* oclStream_t;
typedef oclEvent* oclEvent_t;
constexpr oclStream_t oclStreamLegacy = nullptr, oclStreamPerThread = nullptr;
enum { oclStreamDefault, oclStreamNonBlocking };
enum { oclEventDefault, oclEventBlockingSync, oclEventDisableTiming };
namespace ocl {
inline int deviceOf(oclStream_t stream) { return stream ? stream->device : current; }
inline Handle queueOf(oclStream_t stream) { return state().queues[deviceOf(stream)]; }
}  // namespace ocl

inline oclError_t oclStreamCreate(oclStream_t* stream) {
  return *stream = new oclStream{ocl::current}, oclSuccess;
}
inline oclError_t oclStreamCreateWithFlags(oclStream_t* stream, unsigned) {
  return oclStreamCreate(stream);
}
inline oclError_t oclStreamCreateWithPriority(oclStream_t* stream, unsigned, int) {
  return oclStreamCreate(stream);
}
inline oclError_t oclDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* each : {least, greatest})
    if (each) *each = 0;
  return oclSuccess;
}
inline oclError_t oclStreamDestroy(oclStream_t stream) { return delete stream, oclSuccess; }
inline oclError_t oclStreamSynchronize(oclStream_t stream) {
  return ocl::finish(ocl::deviceOf(stream));
}
inline oclError_t oclStreamQuery(oclStream_t stream) { return oclStreamSynchronize(stream); }
inline oclError_t oclStreamWaitEvent(oclStream_t stream, oclEvent_t event, unsigned = 0) {
  if (event->marker)
    ocl::require(
        ocl::clEnqueueBarrierWithWaitList(ocl::queueOf(stream), 1, &event->marker, nullptr),
        "a wait");
  return oclSuccess;
}
inline oclError_t oclLaunchHostFunc(oclStream_t stream, void (*function)(void*), void* data) {
  oclError_t error = oclStreamSynchronize(stream);
  return error ? error : (function(data), oclSuccess);
}
inline oclError_t oclStreamAddCallback(oclStream_t stream,
                                       void (*callback)(oclStream_t, oclError_t, void*), void* data,
                                       unsigned) {
  return callback(stream, oclStreamSynchronize(stream), data), oclSuccess;
}

// @optional
inline oclError_t oclEventCreate(oclEvent_t* event, unsigned flags = 0) {
  return *event = new oclEvent{nullptr, flags}, oclSuccess;
}
inline oclError_t oclEventCreateWithFlags(oclEvent_t* event, unsigned flags) {
  return oclEventCreate(event, flags);
}
inline oclError_t oclEventDestroy(oclEvent_t event) {
  if (event && event->marker) ocl::clReleaseEvent(event->marker);
  return delete event, oclSuccess;
}
inline oclError_t oclEventRecord(oclEvent_t event, oclStream_t stream = 0) {
  if (event->marker) ocl::clReleaseEvent(event->marker);
  ocl::require(ocl::clEnqueueMarkerWithWaitList(ocl::queueOf(stream), 0, nullptr, &event->marker),
               "a marker");
  return ocl::clFlush(ocl::queueOf(stream)), oclSuccess;
}
inline oclError_t oclEventSynchronize(oclEvent_t event) {
  if (event->marker) ocl::require(ocl::clWaitForEvents(1, &event->marker), "a kernel or a copy");
  return oclSuccess;
}
inline oclError_t oclEventQuery(oclEvent_t event) {
  int status = 0;
  if (event->marker)
    ocl::clGetEventInfo(event->marker, ocl::CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                        &status, nullptr);
  return status > 0 ? oclErrorNotReady : oclSuccess;
}
inline oclError_t oclEventElapsedTime(float* milliseconds, oclEvent_t start, oclEvent_t stop) {
  int64_t times[2], *time = times;
  for (oclEvent_t event : {start, stop}) {
    if (!event->marker || event->flags & oclEventDisableTiming)
      return ocl::fail(oclErrorInvalidResourceHandle);
    oclEventSynchronize(event);
    ocl::require(ocl::clGetEventProfilingInfo(event->marker, ocl::CL_PROFILING_COMMAND_END, 8,
                                              time++, nullptr),
                 "timing");
  }
  return *milliseconds = (times[1] - times[0]) / 1e6, oclSuccess;
}

// @end
// Memory.

enum oclMemcpyKind : int {
  oclMemcpyHostToHost,
  oclMemcpyHostToDevice,
  oclMemcpyDeviceToHost,
  oclMemcpyDeviceToDevice,
  oclMemcpyDefault
};
enum {
  oclHostAllocDefault,
  oclHostAllocPortable,
  oclHostAllocMapped,
  oclHostAllocWriteCombined = 4,
  oclMemAttachGlobal = 1
};

template <class T>
oclError_t oclMalloc(T** pointer, size_t bytes) {
  return ocl::allocate((void**)pointer, bytes, ocl::DeviceMemory);
}
template <class T>
oclError_t oclMallocAsync(T** pointer, size_t bytes, oclStream_t) {
  return oclMalloc(pointer, bytes);
}
template <class T>
oclError_t oclMallocManaged(T** pointer, size_t bytes, unsigned = 0) {
  if (!ocl::sharesWithHost())
    ocl::stop("managed memory needs a device with fine-grained shared virtual memory");
  return ocl::allocate((void**)pointer, bytes, ocl::SharedWithHost);
}
template <class T>
oclError_t oclHostAlloc(T** pointer, size_t bytes, unsigned) {
  return ocl::allocate((void**)pointer, bytes,
                       ocl::sharesWithHost() ? ocl::SharedWithHost : ocl::HostMemory);
}
template <class T>
oclError_t oclMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
  return oclHostAlloc(pointer, bytes, flags);
}
template <class T>
oclError_t oclHostGetDevicePointer(T** onDevice, void* onHost, unsigned) {
  return *onDevice = (T*)onHost, oclSuccess;
}
template <class T>
oclError_t oclMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return oclMalloc(pointer, (*pitch = (width + 511) / 512 * 512) * height);
}
inline oclError_t oclFree(void* pointer) {
  if (!pointer) return ocl::state().failure;
  auto* found = ocl::allocationOf(pointer);
  if (!found || found->first != pointer) return ocl::fail(oclErrorInvalidValue);
  for (int device = 0; ocl::exists(device); device++) ocl::finish(device);
  ocl::Lock lock;
  found->second.kind == ocl::HostMemory ? free(pointer)
                                        : ocl::clSVMFree(ocl::state().context, pointer);
  ocl::state().allocations.erase((char*)pointer);
  return ocl::state().failure;
}
inline oclError_t oclFreeHost(void* pointer) { return oclFree(pointer); }
inline oclError_t oclFreeAsync(void* pointer, oclStream_t) { return oclFree(pointer); }
inline oclError_t oclMemGetInfo(size_t* available, size_t* total) {
  ocl::Lock lock;
  *available = *total =
      ocl::info<uint64_t>(ocl::state().devices[ocl::current], ocl::CL_DEVICE_GLOBAL_MEM_SIZE);
  for (auto& each : ocl::state().allocations)
    *available -= each.second.bytes < *available ? each.second.bytes : *available;
  return oclSuccess;
}

inline oclError_t oclMemcpyAsync(void* to, const void* from, size_t bytes, oclMemcpyKind kind,
                                 oclStream_t stream = 0) {
  if (kind < 0 || kind > oclMemcpyDefault) return ocl::fail(oclErrorInvalidMemcpyDirection);
  if (bytes && !(ocl::fits(to, bytes) && ocl::fits(from, bytes)))
    return ocl::fail(oclErrorInvalidValue);
  // The program may reuse ordinary host memory as soon as this returns.
  bool waits = !ocl::allocationOf(to) || !ocl::allocationOf(from);
  if (bytes && to != from) ocl::copy(ocl::deviceOf(stream), to, from, bytes, waits);
  return oclSuccess;
}
inline oclError_t oclMemcpy(void* to, const void* from, size_t bytes, oclMemcpyKind kind) {
  oclError_t error = oclMemcpyAsync(to, from, bytes, kind);
  return error ? error : oclDeviceSynchronize();
}
inline oclError_t oclMemsetAsync(void* to, int value, size_t bytes, oclStream_t stream = 0) {
  auto* found = ocl::allocationOf(to);
  if (!bytes) return oclSuccess;
  if (!found || !ocl::fits(to, bytes)) return ocl::fail(oclErrorInvalidValue);
  unsigned char byte = value;
  if (found->second.kind != ocl::DeviceMemory)
    return oclStreamSynchronize(stream), memset(to, byte, bytes), oclSuccess;
  return ocl::require(ocl::clEnqueueSVMMemFill(ocl::queueOf(stream), to, &byte, 1, bytes, 0,
                                               nullptr, nullptr),
                      "a fill"),
         oclSuccess;
}
inline oclError_t oclMemset(void* to, int value, size_t bytes) {
  return oclMemsetAsync(to, value, bytes);
}
// @optional
inline oclError_t oclMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                   size_t width, size_t height, oclMemcpyKind kind,
                                   oclStream_t stream = 0) {
  if (width > toPitch || width > fromPitch) return ocl::fail(oclErrorInvalidPitchValue);
  for (size_t row = 0; row < height; row++)
    if (oclError_t error = oclMemcpyAsync((char*)to + row * toPitch,
                                          (const char*)from + row * fromPitch, width, kind, stream))
      return error;
  return oclSuccess;
}
inline oclError_t oclMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, oclMemcpyKind kind) {
  oclError_t error = oclMemcpy2DAsync(to, toPitch, from, fromPitch, width, height, kind);
  return error ? error : oclDeviceSynchronize();
}
inline oclError_t oclMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  for (size_t row = 0; row < height; row++)
    if (oclError_t error = oclMemset((char*)to + row * pitch, value, width)) return error;
  return oclSuccess;
}

struct oclExtent {
  size_t width, height, depth;
};
struct oclPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};
inline oclExtent make_oclExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline oclPitchedPtr make_oclPitchedPtr(void* pointer, size_t pitch, size_t width, size_t height) {
  return {pointer, pitch, width, height};
}
inline oclError_t oclMalloc3D(oclPitchedPtr* made, oclExtent size) {
  *made = {nullptr, 0, size.width, size.height};
  return oclMallocPitch(&made->ptr, &made->pitch, size.width, size.height * size.depth);
}

inline oclError_t oclMemset3D(oclPitchedPtr to, int value, oclExtent size) {
  for (size_t z = 0; z < size.depth; z++)
    if (oclError_t error = oclMemset2D((char*)to.ptr + z * to.ysize * to.pitch, to.pitch, value,
                                       size.width, size.height))
      return error;
  return oclSuccess;
}

// Arrays, textures and surfaces. An array is pitched memory, which kernels sample in software.

enum oclChannelFormatKind {
  oclChannelFormatKindSigned,
  oclChannelFormatKindUnsigned,
  oclChannelFormatKindFloat
};
enum oclResourceType { oclResourceTypeArray, oclResourceTypeLinear = 2, oclResourceTypePitch2D };
enum oclTextureAddressMode {
  oclAddressModeWrap,
  oclAddressModeClamp,
  oclAddressModeMirror,
  oclAddressModeBorder
};
enum oclTextureFilterMode { oclFilterModePoint, oclFilterModeLinear };
enum oclTextureReadMode { oclReadModeElementType, oclReadModeNormalizedFloat };
enum { oclArrayDefault, oclArraySurfaceLoadStore = 2 };
struct oclChannelFormatDesc {
  int x, y, z, w;
  oclChannelFormatKind f;
};
struct oclArray {
  oclPitchedPtr memory;
  oclChannelFormatDesc format;
  oclExtent size;
  size_t texelBytes;
};
typedef oclArray* oclArray_t;
typedef unsigned long long oclTextureObject_t, oclSurfaceObject_t;
struct oclResourceDesc {
  oclResourceType resType;
  union {
    struct {
      void* devPtr;
      oclChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
    struct {
      void* devPtr;
      oclChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      oclArray_t array;
    } array;
  } res;
};
struct oclTextureDesc {
  oclTextureAddressMode addressMode[3];
  oclTextureFilterMode filterMode;
  oclTextureReadMode readMode;
  float borderColor[4];
  int normalizedCoords;
};

inline oclChannelFormatDesc oclCreateChannelDesc(int x, int y, int z, int w,
                                                 oclChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
template <class T, class Channel = T>
oclChannelFormatDesc oclCreateChannelDesc() {
  if constexpr (std::is_class<Channel>::value) return oclCreateChannelDesc<T, decltype(T::x)>();
  int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          std::is_floating_point<Channel>::value
              ? oclChannelFormatKindFloat
              : oclChannelFormatKind(!std::is_signed<Channel>::value)};
}
inline oclError_t oclMalloc3DArray(oclArray_t* array, const oclChannelFormatDesc* format,
                                   oclExtent size, unsigned = 0) {
  size = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
  *array =
      new oclArray{{}, *format, size, size_t(format->x + format->y + format->z + format->w) / 8};
  return oclMalloc3D(&(*array)->memory,
                     {size.width * (*array)->texelBytes, size.height, size.depth});
}
inline oclError_t oclMallocArray(oclArray_t* array, const oclChannelFormatDesc* format,
                                 size_t width, size_t height = 0, unsigned = 0) {
  return oclMalloc3DArray(array, format, {width, height, 0});
}
inline oclError_t oclFreeArray(oclArray_t array) {
  oclError_t error = array ? oclFree(array->memory.ptr) : oclSuccess;
  return delete array, error;
}
inline oclError_t oclMemcpy2DToArray(oclArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height,
                                     oclMemcpyKind kind) {
  return oclMemcpy2D((char*)to->memory.ptr + y * to->memory.pitch + x, to->memory.pitch, from,
                     pitch, width, height, kind);
}
inline oclError_t oclMemcpy2DFromArray(void* to, size_t pitch, oclArray_t from, size_t x, size_t y,
                                       size_t width, size_t height, oclMemcpyKind kind) {
  return oclMemcpy2D(to, pitch, (char*)from->memory.ptr + y * from->memory.pitch + x,
                     from->memory.pitch, width, height, kind);
}

struct oclPos {
  size_t x, y, z;
};
inline oclPos make_oclPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
struct oclMemcpy3DParms {
  oclArray_t srcArray;
  oclPos srcPos;
  oclPitchedPtr srcPtr;
  oclArray_t dstArray;
  oclPos dstPos;
  oclPitchedPtr dstPtr;
  oclExtent extent;
  oclMemcpyKind kind;
};
inline oclError_t oclMemcpy3D(const oclMemcpy3DParms* p) {
  oclPitchedPtr from = p->srcArray ? p->srcArray->memory : p->srcPtr,
                to = p->dstArray ? p->dstArray->memory : p->dstPtr;
  // Positions in an array count texels, and so does the width if either end is one.
  size_t fromUnit = p->srcArray ? p->srcArray->texelBytes : 1,
         toUnit = p->dstArray ? p->dstArray->texelBytes : 1;
  auto slice = [](oclPitchedPtr in, oclPos at, size_t unit, size_t z) {
    return (char*)in.ptr + ((at.z + z) * in.ysize + at.y) * in.pitch + at.x * unit;
  };
  for (size_t z = 0; z < p->extent.depth; z++)
    if (oclError_t error = oclMemcpy2D(slice(to, p->dstPos, toUnit, z), to.pitch,
                                       slice(from, p->srcPos, fromUnit, z), from.pitch,
                                       p->extent.width * (p->srcArray ? fromUnit : toUnit),
                                       p->extent.height, p->kind))
      return error;
  return oclSuccess;
}

inline oclError_t oclCreateTextureObject(oclTextureObject_t* handle,
                                         const oclResourceDesc* resource, const oclTextureDesc* how,
                                         std::nullptr_t) {
  auto& plane = resource->res.pitch2D;
  bool isRow = resource->resType == oclResourceTypeLinear;
  oclArray array = resource->resType == oclResourceTypeArray
                       ? *resource->res.array.array
                       : oclArray{{plane.devPtr, isRow ? 0 : plane.pitchInBytes, 0, 0},
                                  plane.desc,
                                  {plane.width, isRow ? 1 : plane.height, 1},
                                  0};
  oclChannelFormatDesc format = array.format;
  int channels = 1 + !!format.y + !!format.z + !!format.w,
      isFloat = format.f == oclChannelFormatKindFloat;
  if (format.x != 32 && (isFloat || (format.x != 8 && format.x != 16)))
    ocl::stop("this format of texture is not supported");
  if (isRow) array.size.width = resource->res.linear.sizeInBytes / (channels * format.x / 8);
  // As ocl_texture in the .cl file.
  struct {
    void* start;
    uint64_t pitch;
    int size[3], edge[3], channels, channelBytes, isSigned, isFloat, isFraction, isLinear,
        isNormalized;
    float border[4];
  } made = {array.memory.ptr,
            array.memory.pitch,
            {(int)array.size.width, (int)array.size.height, (int)array.size.depth},
            {},
            channels,
            format.x / 8,
            format.f == oclChannelFormatKindSigned,
            isFloat,
            !isFloat && how->readMode,
            !isRow && how->filterMode,
            how->normalizedCoords,
            {}};
  for (int axis = 0; axis < 3; axis++) {
    oclTextureAddressMode mode = how->addressMode[axis];
    made.edge[axis] =
        how->normalizedCoords || mode == oclAddressModeBorder ? mode : oclAddressModeClamp;
  }
  if (!isRow) memcpy(made.border, how->borderColor, sizeof made.border);
  if (made.isLinear && !isFloat && !made.isFraction) return ocl::fail(oclErrorInvalidFilterSetting);
  void* place;
  if (oclError_t error = oclMalloc(&place, sizeof made)) return error;
  return *handle = (uintptr_t)place, oclMemcpy(place, &made, sizeof made, oclMemcpyHostToDevice);
}
inline oclError_t oclCreateSurfaceObject(oclSurfaceObject_t* handle,
                                         const oclResourceDesc* resource) {
  oclTextureDesc plain = {};
  return oclCreateTextureObject(handle, resource, &plain, nullptr);
}
inline oclError_t oclDestroyTextureObject(oclTextureObject_t handle) {
  return oclFree((void*)handle);
}
inline oclError_t oclDestroySurfaceObject(oclSurfaceObject_t handle) {
  return oclFree((void*)handle);
}

// @end
// These take the variable itself: its address alone would not say how large it is.
struct oclSymbol {
  const void* host;
  size_t bytes;
};
template <class T>
oclSymbol oclSymbolOf(T& variable) {
  return {(const void*)&variable, sizeof variable};
}
namespace ocl {
template <class T>
void* onDevice(T& variable) {
  static_assert(!std::is_same<const T, const void* const>::value,
                "give the variable, not its address");
  return symbol(current, (const void*)&variable, sizeof variable);
}
}  // namespace ocl
// @optional
template <class T>
oclError_t oclGetSymbolSize(size_t* bytes, T& variable) {
  return *bytes = sizeof variable, oclSuccess;
}
template <class T>
oclError_t oclGetSymbolAddress(void** address, T& variable) {
  return *address = ocl::onDevice(variable), oclSuccess;
}
template <class T>
oclError_t oclMemcpyToSymbolAsync(T& variable, const void* from, size_t bytes, size_t offset = 0,
                                  oclMemcpyKind kind = oclMemcpyHostToDevice,
                                  oclStream_t stream = 0) {
  if (offset + bytes > sizeof variable) return ocl::fail(oclErrorInvalidValue);
  return oclMemcpyAsync((char*)ocl::onDevice(variable) + offset, from, bytes, kind, stream);
}
template <class T>
oclError_t oclMemcpyFromSymbolAsync(void* to, T& variable, size_t bytes, size_t offset = 0,
                                    oclMemcpyKind kind = oclMemcpyDeviceToHost,
                                    oclStream_t stream = 0) {
  if (offset + bytes > sizeof variable) return ocl::fail(oclErrorInvalidValue);
  return oclMemcpyAsync(to, (char*)ocl::onDevice(variable) + offset, bytes, kind, stream);
}
template <class T>
oclError_t oclMemcpyToSymbol(T& variable, const void* from, size_t bytes, size_t offset = 0,
                             oclMemcpyKind kind = oclMemcpyHostToDevice) {
  oclError_t error = oclMemcpyToSymbolAsync(variable, from, bytes, offset, kind);
  return error ? error : oclDeviceSynchronize();
}
template <class T>
oclError_t oclMemcpyFromSymbol(void* to, T& variable, size_t bytes, size_t offset = 0,
                               oclMemcpyKind kind = oclMemcpyDeviceToHost) {
  oclError_t error = oclMemcpyFromSymbolAsync(to, variable, bytes, offset, kind);
  return error ? error : oclDeviceSynchronize();
}

// @end
// Launches. `k<<<grid, block>>>(a)` is `(oclConfigure(grid, block), k(a))`, and the function k
// calls oclLaunch. A table at the end of its file names the .cl file's copy for each template
// instance.

template <class...>
struct oclInstance {};
template <long long>
struct oclValue {};
struct oclKernel {
  const char* key;
  const std::type_info& instance;
  const char* name;
  bool takesDynamicShared;
  std::vector<oclSymbol> symbols;
  ocl::Handle handle = nullptr;
};
struct oclFile {
  const char* source;
  bool prints, followsPointers;
  std::vector<oclKernel> kernels;
  ocl::Handle program = nullptr;
};
[[maybe_unused]] static oclFile& oclThisFile();
#define OCL_EMBED(path)                                                                 \
  asm(".pushsection .rodata\noclEmbedded: .incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char oclEmbedded[];

namespace ocl {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  oclStream_t stream;
};
// A stack, since the arguments of one launch may come from another.
inline thread_local std::vector<Configuration> configurations;

inline void build(oclFile& file) {
  auto& devices = state().devices;
  int status;
  file.program = clCreateProgramWithSource(state().context, 1, &file.source, nullptr, &status);
  require(status, "clCreateProgramWithSource");
  std::string options = "-cl-std=CL1.2 -w";
  if (info<uint64_t>(devices[0], CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (clBuildProgram(file.program, devices.size(), devices.data(), options.c_str(), nullptr,
                     nullptr)) {
    std::vector<char> log(1 << 20);
    clGetProgramBuildInfo(file.program, devices[0], CL_PROGRAM_BUILD_LOG, log.size() - 1,
                          log.data(), nullptr);
    stop(std::string("cannot build the kernels:\n") + log.data());
  }
}

inline oclKernel& find(oclFile& file, const char* key, const std::type_info& instance) {
  for (oclKernel& kernel : file.kernels)
    if (kernel.instance == instance && !strcmp(kernel.key, key)) {
      int status = 0;
      if (!file.program) build(file);
      if (!kernel.handle) kernel.handle = clCreateKernel(file.program, kernel.name, &status);
      return require(status, key), kernel;
    }
  stop(std::string("the .cl file has no copy of ") + key + " for these template arguments");
}

template <class T>
void setArgument(oclKernel& kernel, unsigned index, const T& value) {
  if constexpr (std::is_convertible<T, const volatile void*>::value && !std::is_class<T>::value) {
    const void* pointer = (const void*)value;
    auto* found = allocationOf(pointer);
    if (found && found->second.kind == HostMemory)
      stop("this device's kernels cannot reach pinned host memory");
    // A driver may refuse a stray pointer, which CUDA accepts so long as the kernel leaves it
    // alone.
    if (clSetKernelArgSVMPointer(kernel.handle, index, pointer))
      require(found ? -1 : clSetKernelArgSVMPointer(kernel.handle, index, nullptr), kernel.key);
  } else {
    require(clSetKernelArg(kernel.handle, index, sizeof value, (const void*)&value), kernel.key);
  }
}

inline void enqueue(oclFile& file, oclKernel& kernel, unsigned index, const Configuration& launch) {
  int device = deviceOf(launch.stream);
  for (oclSymbol each : kernel.symbols)
    setArgument(kernel, index++, symbol(device, each.host, each.bytes));
  if (kernel.takesDynamicShared)
    require(clSetKernelArg(kernel.handle, index, launch.sharedBytes / 16 * 16 + 16, nullptr),
            kernel.key);
  std::vector<const void*> reachable;
  if (file.followsPointers)
    for (auto& each : state().allocations)
      if (each.second.kind != HostMemory) reachable.push_back(each.first);
  if (!reachable.empty())
    require(clSetKernelExecInfo(kernel.handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                reachable.size() * sizeof(void*), reachable.data()),
            kernel.key);
  size_t local[] = {launch.block.x, launch.block.y, launch.block.z};
  size_t global[] = {launch.grid.x * local[0], launch.grid.y * local[1], launch.grid.z * local[2]};
  // The driver writes a kernel's output past the C library's buffer.
  if (file.prints) fflush(stdout);
  require(clEnqueueNDRangeKernel(state().queues[device], kernel.handle, 3, nullptr, global, local,
                                 0, nullptr, nullptr),
          kernel.key);
  if (file.prints) finish(device), fflush(stdout);
}

inline bool isValid(const Configuration& launch) {
  dim3 grid = launch.grid, block = launch.block;
  return grid.x - 1 < INT_MAX && grid.y - 1 < 65535 && grid.z - 1 < 65535 && block.x - 1 < 1024 &&
         block.y - 1 < 1024 && block.z - 1 < 64 && block.x * block.y * block.z <= 1024 &&
         launch.sharedBytes <= 163 * 1024;
}

}  // namespace ocl

inline void oclConfigure(dim3 grid, dim3 block, size_t sharedBytes = 0, oclStream_t stream = 0) {
  ocl::configurations.push_back({grid, block, sharedBytes, stream});
}

template <class... Instance, class... Arguments>
void oclLaunch(oclFile& file, const char* key, const Arguments&... arguments) {
  ocl::Configuration launch = ocl::configurations.back();
  ocl::configurations.pop_back();
  if (!ocl::isValid(launch)) return (void)ocl::fail(oclErrorInvalidValue);
  ocl::Lock lock;
  if (ocl::fail(ocl::state().failure)) return;
  oclKernel& kernel = ocl::find(file, key, typeid(oclInstance<Instance...>));
  unsigned index = 0;
  (ocl::setArgument(kernel, index++, arguments), ...);
  ocl::enqueue(file, kernel, index, launch);
}
