#include "base/library.h"

#include <anywarp/library_support.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace anywarp::library {
namespace {

bool isPortableOnly() {
  const char* given = getenv("ANYWARP_LIBRARIES");
  std::string value = given && *given ? given : "best";
  if (value != "best" && value != "portable")
    fail(cudaErrorInitializationError,
         "ANYWARP_LIBRARIES is '" + value + "', but must be best or portable");
  return value == "portable";
}

}  // namespace

void fail(cudaError_t code, const std::string& message) {
  fprintf(stderr, "anywarp: error: %s\n", message.c_str());
  throw Failure{code};
}

void refuse(const std::string& what) { fail(cudaErrorNotSupported, what + " is not supported"); }

cudaError_t codeOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (...) {
    return cudaErrorUnknown;
  }
}

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  check(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

Place placeOf(cudaStream_t stream) {
  const char* kind;
  int isHostMemory;
  check(anywarpDescribeStream(stream, &kind, &isHostMemory));
  if (isPortableOnly()) return {false, false};
  return {isHostMemory != 0, strcmp(kind, "nvidia") == 0};
}

void enqueue(cudaStream_t stream, const std::string& name, std::function<void()> work) {
  using Work = std::function<void()>;
  auto run = [](void* data) {
    try {
      (*static_cast<Work*>(data))();
      return cudaSuccess;
    } catch (...) {
      return codeOfCurrentException();
    }
  };
  auto release = [](void* data) { delete static_cast<Work*>(data); };
  check(anywarpEnqueueHostWork(stream, name.c_str(), run, new Work(std::move(work)), release));
}

}  // namespace anywarp::library
