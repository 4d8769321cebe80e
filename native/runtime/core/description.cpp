#include "core/description.h"

#include "core/status.h"

namespace anywarp {
namespace {

template <class Described>
size_t indexOf(const std::vector<Described>& all, const std::string& name, size_t unit,
               cudaError_t missing) {
  for (const std::string& wanted : {name + ".unit" + std::to_string(unit), name})
    for (size_t index = 0; index < all.size(); index++)
      if (all[index].name == wanted) return index;
  fail(missing, "the device code has no " + demangle(name) +
                    "; is it hidden from the device pass by __CUDA_ARCH__?");
}

KernelDescription::Parameter parameterFrom(const Record& record) {
  KernelDescription::Parameter parameter = {
      size_t(record.number("offset")), size_t(record.number("bytes")), record.text("kind"), {}};
  for (const Record& each : record.records("member"))
    parameter.members.push_back(parameterFrom(each));
  return parameter;
}

}  // namespace

KernelDescription::KernelDescription(const Record& record)
    : name(record.text("name")),
      argumentBytes(record.number("argument_bytes")),
      staticSharedBytes(record.number("shared_bytes")),
      maxThreads(record.number("max_threads")),
      id(record.number("id")),
      launches(record.number("launches")) {
  for (const Record& each : record.records("parameter")) parameters.push_back(parameterFrom(each));
  for (const Record& each : record.records("constant"))
    constants.push_back(each.number("variable"));
}

VariableDescription::VariableDescription(const Record& record)
    : name(record.text("name")),
      bytes(record.number("bytes")),
      alignment(record.number("alignment")),
      isManaged(record.number("managed")),
      isSpecialized(record.number("specialized")),
      image(record.text("image")) {
  for (const Record& each : record.records("relocation"))
    relocations.push_back(
        {size_t(each.number("offset")), size_t(each.number("variable")), each.number("addend")});
}

Description::Description(const Record& record) {
  for (const Record& each : record.records("kernel")) kernels.emplace_back(each);
  for (const Record& each : record.records("variable")) variables.emplace_back(each);
}

size_t Description::kernelIndex(const std::string& name, size_t unit) const {
  return indexOf(kernels, name, unit, cudaErrorInvalidDeviceFunction);
}

size_t Description::variableIndex(const std::string& name, size_t unit) const {
  return indexOf(variables, name, unit, cudaErrorInvalidSymbol);
}

}  // namespace anywarp
