// What stage 2 says a program holds, whatever the device.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/record.h"

namespace anywarp {

struct KernelDescription {
  struct Parameter {
    size_t offset, bytes;
    std::string kind;  // "integer", "pointer" or empty.
    std::vector<Parameter> members;  // A struct's integers, at offsets within it.
  };

  explicit KernelDescription(const Record& record);

  std::string name;
  std::vector<Parameter> parameters;
  size_t argumentBytes, staticSharedBytes;
  unsigned maxThreads;
  size_t id;      // Its address in device code.
  bool launches;  // It calls the runtime, to launch kernels above all.
  std::vector<size_t> constants;  // The specialised variables that it may read.
};

struct VariableDescription {
  struct Relocation {
    size_t offset, variable;
    ptrdiff_t addend;
  };

  explicit VariableDescription(const Record& record);

  std::string name;
  size_t bytes, alignment;
  bool isManaged, isSpecialized;
  std::string image;  // The first bytes of its initial value; the rest are zero.
  std::vector<Relocation> relocations;
};

struct Description {
  explicit Description(const Record& record);

  // A name that is private to one source file carries that file's number when there are several.
  size_t kernelIndex(const std::string& name, size_t unit) const;
  size_t variableIndex(const std::string& name, size_t unit) const;

  std::vector<KernelDescription> kernels;
  std::vector<VariableDescription> variables;
};

}  // namespace anywarp
