// Turns ANYWARP_DEVICE into devices.
#include <algorithm>

#include "core/device.h"
#include "core/package.h"
#include "core/status.h"
#include "devices/amd/amd_device.h"
#include "devices/batched/batched_device.h"
#include "devices/cpu/check/checker.h"
#include "devices/cpu/cpu_device.h"
#include "devices/nvidia/nvidia_device.h"
#include "devices/opencl/opencl_device.h"
#include "devices/vortex/vortex_device.h"
#include "devices/vulkan/vulkan_device.h"

namespace anywarp {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

struct Kind {
  const char* name;
  // Throws std::runtime_error, with the reason, when the machine has none.
  Devices (*open)();
  // Those that may be chosen without being asked for; null if none may.
  Devices (*openUnasked)();
  const char* remark;
};

// The automatic kinds are tried in this order. A packaged program skips those it has no code for.
constexpr Kind kKinds[] = {
    {"nvidia", nvidia::openDevices, nvidia::openDevices, "PTX through the driver"},
    // Until it has been seen to work, it must be asked for.
    {"amd", amd::openDevices, nullptr, "never run on hardware"},
    {"opencl", opencl::openDevices, [] { return batched::hardwareAmong(opencl::openDevices); },
     "SPIR-V through OpenCL"},
    {"vulkan", vulkan::openDevices, [] { return batched::hardwareAmong(vulkan::openDevices); },
     "SPIR-V through Vulkan"},
    {"vortex", vortex::openDevices, nullptr, "RISC-V through a Vortex driver"},
    {"cpu", cpu::openVectorDevices, cpu::openVectorDevices, "SIMD lanes on all cores"},
    {"cpu-threads", cpu::openThreadDevices, cpu::openThreadDevices, "one fiber a thread"},
};

std::string lowercase(std::string text) {
  for (char& letter : text) letter = tolower(static_cast<unsigned char>(letter));
  return text;
}

Devices narrow(Devices devices, const std::string& filter) {
  bool isIndex = filter.find_first_not_of("0123456789") == filter.npos;
  Devices kept;
  std::string names;
  for (size_t index = 0; index < devices.size(); index++) {
    std::string name = devices[index]->properties().name;
    names += (index ? ", " : "") + std::to_string(index) + " (" + name + ")";
    if (isIndex ? filter == std::to_string(index) : lowercase(name).find(filter) != name.npos)
      kept.push_back(std::move(devices[index]));
  }
  if (kept.empty()) throw std::runtime_error("no device matches; there is " + names);
  return kept;
}

Devices openNamed(const std::string& selector) {
  size_t colon = selector.find(':');
  std::string known;
  for (const Kind& kind : kKinds) {
    if (selector.substr(0, colon) == kind.name)
      return colon == selector.npos ? kind.open() : narrow(kind.open(), selector.substr(colon + 1));
    known += (known.empty() ? "" : ", ") + std::string(kind.name);
  }
  throw std::runtime_error("this release has the devices " + known);
}

Devices openPackaged(const Kind& kind) {
  if (!package::hasTarget(kind.name)) throw std::runtime_error("the package has no code for one");
  Devices kept;
  for (auto& device : kind.openUnasked())
    if (package::hasCodeFor(device->target())) kept.push_back(std::move(device));
  if (kept.empty()) {
    warn(std::string("the package has no code that suits this machine's ") + kind.name + " device");
    throw std::runtime_error("the package's code is for other models");
  }
  return kept;
}

}  // namespace

Devices openSelectedDevices() {
  std::string selector = setting("ANYWARP_DEVICE");
  if (isChecking() && selector.empty()) selector = "cpu-threads";
  if (!selector.empty()) return openDevices(selector);
  for (const Kind& kind : kKinds) {
    try {
      if (kind.openUnasked) return package::isPackaged() ? openPackaged(kind) : kind.openUnasked();
    } catch (const std::runtime_error& error) {
      std::string reason = std::string("no ") + kind.name + " device: " + error.what();
      auto* known = dynamic_cast<const DeviceUnavailable*>(&error);
      known && known->seemsPresent ? warn(reason) : debug(1, reason);
    }
  }
  fail(cudaErrorNoDevice, !package::isPackaged()
                              ? "no device works on this machine"
                              : "this machine has no device that the program was packaged for");
}

Devices openDevices(const std::string& selector) {
  if (isChecking()) cpu::check::start();
  try {
    if (isChecking() && lowercase(selector).compare(0, 3, "cpu") != 0)
      throw std::runtime_error("kernels are checked on the CPU only");
    return openNamed(lowercase(selector));
  } catch (const std::runtime_error& error) {
    auto* known = dynamic_cast<const DeviceUnavailable*>(&error);
    fail(known ? known->code : cudaErrorNoDevice,
         "cannot use the device '" + selector + "': " + error.what());
  }
}

std::string listAllDevices() {
  std::string lines;
  for (const Kind& kind : kKinds) {
    try {
      int index = 0;
      for (const auto& device : kind.open()) {
        const cudaDeviceProp& found = device->properties();
        lines += std::string(kind.name) + ":" + std::to_string(index++) + "\t" + found.name + ", " +
                 std::to_string(found.multiProcessorCount) +
                 (found.multiProcessorCount == 1 ? " core, " : " cores, ") +
                 std::to_string(found.totalGlobalMem >> 20) + " MiB; " + kind.remark + "\n";
      }
    } catch (const std::runtime_error& error) {
      lines += std::string(kind.name) + "\tabsent: " + error.what() + " (" + kind.remark + ")\n";
    }
  }
  return lines;
}

}  // namespace anywarp
