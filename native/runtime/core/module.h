// Device code that a program loads while it runs.
#pragma once

#include "core/registry.h"

namespace anywarp {

// An image is a bundle, or text that holds bundles: what stands for PTX, which programs expect to
// keep in a string. These give the bundles' bytes, and fail with a message for anything else.
std::vector<std::string> bundlesIn(const void* image);
std::vector<std::string> bundlesInBytes(const std::string& image);
std::vector<std::string> bundlesInFile(const char* path);
std::string asText(std::string_view bundle);

// A module serves every device. Its kernels and variables are registered like a program's own,
// under the addresses of their descriptions.
class Module {
 public:
  explicit Module(const std::vector<std::string>& bundles);
  Module(const Module&) = delete;
  ~Module();

  const void* kernel(const std::string& name) const;
  const void* variable(const std::string& name) const;

 private:
  void forget();

  std::vector<registry::Unit*> units_;
  std::vector<std::vector<char>> managed_;
};

}  // namespace anywarp
