// NVIDIA's own libraries, where they are installed.
#pragma once

#include <initializer_list>

#include "base/library.h"

namespace anywarp::library {

class VendorLibrary {
 public:
  // The first of these sonames that loads, from the loader's path or the toolkit's usual folder.
  VendorLibrary(std::initializer_list<const char*> sonames);

  explicit operator bool() const { return handle_; }
  // Null if it lacks that function.
  void* find(const char* name) const;

  // For a function that it is known to have.
  template <class Status, class... Arguments>
  Status call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Status (*)(Arguments...)>(find(name))(arguments...);
  }

 private:
  void* handle_ = nullptr;
};

// Whether a call may go to NVIDIA's library, if that is installed. Our graphs cannot capture it.
inline bool canForward(cudaStream_t stream) {
  return placeOf(stream).isNvidia && !isCapturing(stream);
}

// Calls `submit` at once, with the device's context current and the stream to hand the vendor's
// library. Device pointers need no translation. `submit` may not call our runtime.
void forward(cudaStream_t stream, const std::string& name,
             const std::function<void(void* driverStream)>& submit);

}  // namespace anywarp::library
