// Errors and messages.
#pragma once

#include <driver_types.h>

#include <string>
#include <string_view>

namespace anywarp {

// Thrown anywhere in the runtime; the exported function returns its code.
struct Error {
  cudaError_t code;
};

// Each writes one line to stderr. `debug` does so only when ANYWARP_DEBUG is at least `level`.
void reportError(std::string_view message);
void warn(std::string_view message);
void demoteErrorsOnThisThread();  // To notes.
void debug(int level, std::string_view message);

std::string takeLastErrorText();

[[noreturn]] inline void fail(cudaError_t code) { throw Error{code}; }

// For failures that real CUDA would not have, and which a program therefore may not check for.
[[noreturn]] inline void fail(cudaError_t code, std::string_view message) {
  reportError(message);
  fail(code);
}

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) fail(code);
}

// What cudaGetLastError returns on this thread.
inline cudaError_t& lastError() {
  thread_local cudaError_t code = cudaSuccess;
  return code;
}

// While one exists, this thread runs a program's callback, which may not use the device: it would
// wait for the very stream that it holds up.
struct InCallback {
  InCallback() { depth++; }
  // A thread that waits for a stream may run its callbacks, whose errors are not that thread's.
  ~InCallback() { depth--, lastError() = outside_; }
  static void forbid() { require(depth == 0, cudaErrorNotPermitted); }

 private:
  static inline thread_local int depth = 0;
  const cudaError_t outside_ = lastError();
};

// What an output or input parameter points to.
template <class T>
T& given(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// An environment variable; empty when it is not set.
std::string setting(const char* name);

// A whole-number variable within [least, most], or `otherwise` when it is not set.
long numericSetting(const char* name, long otherwise, long least, long most);

std::string demangle(const std::string& symbol);

}  // namespace anywarp
