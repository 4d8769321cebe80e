// The few OpenCL calls that the benchmark makes, so that it needs no OpenCL headers.
#pragma once

#include <cstddef>
#include <cstdint>

using Handle = void*;

constexpr uint64_t CL_DEVICE_TYPE_CPU = 2, CL_MEM_READ_WRITE = 1;
constexpr unsigned CL_DEVICE_NAME = 0x102B, CL_DRIVER_VERSION = 0x102D,
                   CL_PROGRAM_BUILD_LOG = 0x1183;

extern "C" {
int clGetPlatformIDs(unsigned room, Handle* platforms, unsigned* count);
int clGetDeviceIDs(Handle platform, uint64_t type, unsigned room, Handle* devices, unsigned* count);
int clGetDeviceInfo(Handle device, unsigned what, size_t room, void* value, size_t* bytes);
Handle clCreateContext(const intptr_t* properties, unsigned count, const Handle* devices,
                       void* callback, void* data, int* status);
Handle clCreateCommandQueue(Handle context, Handle device, uint64_t properties, int* status);
Handle clCreateBuffer(Handle context, uint64_t flags, size_t bytes, void* host, int* status);
int clReleaseMemObject(Handle buffer);
Handle clCreateProgramWithSource(Handle context, unsigned count, const char** texts,
                                 const size_t* lengths, int* status);
int clBuildProgram(Handle program, unsigned count, const Handle* devices, const char* options,
                   void* callback, void* data);
int clGetProgramBuildInfo(Handle program, Handle device, unsigned what, size_t room, void* value,
                          size_t* bytes);
Handle clCreateKernel(Handle program, const char* name, int* status);
int clSetKernelArg(Handle kernel, unsigned index, size_t bytes, const void* value);
int clEnqueueWriteBuffer(Handle queue, Handle buffer, unsigned blocking, size_t offset,
                         size_t bytes, const void* from, unsigned waits, const Handle* events,
                         Handle* event);
int clEnqueueReadBuffer(Handle queue, Handle buffer, unsigned blocking, size_t offset, size_t bytes,
                        void* to, unsigned waits, const Handle* events, Handle* event);
int clEnqueueNDRangeKernel(Handle queue, Handle kernel, unsigned dimensions, const size_t* offset,
                           const size_t* global, const size_t* local, unsigned waits,
                           const Handle* events, Handle* event);
int clFinish(Handle queue);
}
