#include "base/vendor.h"

#include <anywarp/library_support.h>
#include <dlfcn.h>

namespace anywarp::library {

VendorLibrary::VendorLibrary(std::initializer_list<const char*> sonames) {
  for (const char* soname : sonames)
    for (std::string folder : {"", "/usr/local/cuda/lib64/"})
      if ((handle_ = dlopen((folder + soname).c_str(), RTLD_LAZY | RTLD_LOCAL))) return;
}

void* VendorLibrary::find(const char* name) const {
  return handle_ ? dlsym(handle_, name) : nullptr;
}

void forward(cudaStream_t stream, const std::string& name,
             const std::function<void(void*)>& submit) {
  auto call = [](void* data, void* on) { (*static_cast<std::function<void(void*)>*>(data))(on); };
  check(anywarpCallWithDriverStream(stream, (name + ", by NVIDIA's library").c_str(), call,
                                    (void*)&submit));
}

}  // namespace anywarp::library
