// What the functions that tables.py generates stand on.
#pragma once

#include <library_types.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "base/library.h"

namespace anywarp::library {

struct Entry {
  const char* name;
  const char* routine;  // Without the type's letter, as BLAS or LAPACK spells it.
  cudaDataType type;
  bool isWide, forwards;
  const char* parameters;  // Their names, each between spaces.

  // Counts from one, after the handle.
  int positionOf(const char* parameter) const;
};

// Thrown for an argument that the vendor documents as invalid.
struct BadArgument {
  const char* parameter;
};

inline void require(bool condition, const char* parameter = "") {
  if (!condition) throw BadArgument{parameter};
}

inline void requireLeading(int64_t leading, int64_t rows, const char* parameter = "") {
  require(leading >= 1 && leading >= rows, parameter);
}

template <class T>
T& given(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Refers to a lambda. There are hundreds of them, and std::function is slow to compile.
template <class Result, class Argument>
class Callback {
 public:
  template <class Lambda>
  Callback(const Lambda& lambda)
      : lambda_(&lambda), call_([](const void* lambda, Argument& argument) -> Result {
          return (*static_cast<const Lambda*>(lambda))(argument);
        }) {}

  Result operator()(Argument& argument) const { return call_(lambda_, argument); }

 private:
  const void* lambda_;
  Result (*call_)(const void*, Argument&);
};

struct BadHandle {};

// Handles are checked, so a stale one is an error and never a crash.
template <class State>
class Handles {
 public:
  static void* add() {
    std::lock_guard lock(table().mutex_);
    // Unlike an address, a number is never used again.
    void* handle = reinterpret_cast<void*>(table().last_ += 16);
    table().states_[handle] = std::make_shared<State>();
    return handle;
  }

  static std::shared_ptr<State> find(const void* handle, bool removes = false) {
    std::lock_guard lock(table().mutex_);
    auto found = table().states_.find(handle);
    if (found == table().states_.end()) throw BadHandle();
    std::shared_ptr<State> state = found->second;
    if (removes) table().states_.erase(found);
    return state;
  }

 private:
  static Handles& table() {
    static Handles& instance = *new Handles;
    return instance;
  }

  std::mutex mutex_;
  uintptr_t last_ = 0xa0000;
  std::map<const void*, std::shared_ptr<State>> states_;
};

}  // namespace anywarp::library
