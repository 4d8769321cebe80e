#include "devices/vortex/channel.h"

#include <cstring>
#include <sstream>

#include "core/profile.h"
#include "core/status.h"
#include "devices/vortex/launch_abi.h"

namespace anywarp::vortex {
namespace {

cudaError_t errorOf(const Report* report) {
  switch (report ? report->fault : Report::kNone) {
    case Report::kAddress:
      return cudaErrorIllegalAddress;
    case Report::kAlignment:
      return cudaErrorMisalignedAddress;
    case Report::kInstruction:
      return cudaErrorIllegalInstruction;
    case Report::kStack:
      return cudaErrorHardwareStackError;
    default:
      return cudaErrorLaunchFailure;
  }
}

class VortexChannel final : public batched::Channel {
 public:
  VortexChannel(batched::BatchedDevice& device, Driver& driver, Memory& memory)
      : device_(device), driver_(driver), memory_(memory) {}

  void launch(const batched::Dispatch& dispatch) override {
    const Code& code = *static_cast<Code*>(dispatch.code);
    std::string arguments = argumentsOf(code, dispatch);
    std::lock_guard lock(driver_.mutex);
    memory_.whileShared(dispatch, [&] {
      driver_.run(code.image, arguments) ? noteCounts(code) : noteFailure(code);
    });
  }

  void copy(const Copy& copy) override {
    std::lock_guard lock(driver_.mutex);
    batched::forEachRow(copy.extent, [&](size_t y, size_t z) {
      memory_.copy(copy.to.at(y, z), copy.from.at(y, z), copy.extent.bytes);
    });
  }

  void fill(const Fill& fill) override {
    constexpr size_t kPiece = 1 << 20;
    std::vector<char> pattern(std::min(fill.extent.bytes, kPiece));
    batched::fillOnHost({{pattern.data()}, {pattern.size()}, fill.value, fill.valueBytes});
    std::lock_guard lock(driver_.mutex);
    batched::forEachRow(fill.extent, [&](size_t y, size_t z) {
      for (size_t at = 0; at < fill.extent.bytes; at += kPiece)
        memory_.copy(fill.to.at(y, z) + at, pattern.data(),
                     std::min(kPiece, fill.extent.bytes - at));
    });
  }

  void finish() override {}

 private:
  std::string argumentsOf(const Code& code, const batched::Dispatch& dispatch) {
    const dim3& block = dispatch.shape.block;
    size_t frames = (block.x * block.y * block.z + 31) / 32 * 32;
    size_t ofCore = code.frameBytes ? sizeof(BlockRecord) + frames * code.frameBytes : 0;
    if (ofCore > scratchBytesOfCore_) {
      scratch_ = device_.reserve(ofCore * driver_.cores);
      scratchBytesOfCore_ = ofCore;
    }
    LaunchPrefix prefix = {0, scratch_.get(), ofCore};
    std::string arguments(reinterpret_cast<char*>(&prefix), sizeof prefix);
    for (size_t index = 0; index < code.offsets.size(); index++) {
      arguments.resize(sizeof prefix + code.offsets[index]);
      arguments.append(reinterpret_cast<const char*>(&dispatch.words[index]), sizeof(uint64_t));
    }
    return arguments;
  }

  void noteCounts(const Code& code) const {
    const Report* counts = driver_.report();
    if (!counts || !profile::isOn()) return;
    profile::noteCounts(code.symbol, Record()
                                         .add("instructions", counts->instructions)
                                         .add("lanes_used", counts->laneInstructions)
                                         .add("lanes_offered", counts->instructions * driver_.lanes)
                                         .add("splits", counts->splits)
                                         .add("divergent_splits", counts->divergentSplits)
                                         .add("predicates", counts->predicates));
  }

  void noteFailure(const Code& code) const {
    const Report* report = driver_.report();
    reportError(code.name + " failed: " +
                (report && report->fault ? report->reason : "the driver did not finish it"));
    device_.fault = errorOf(report);
  }

  batched::BatchedDevice& device_;
  Driver& driver_;
  Memory& memory_;
  std::shared_ptr<char> scratch_;
  size_t scratchBytesOfCore_ = 0;
};

}  // namespace

Code::Code(const Artifact& artifact, const std::string& name)
    : image(artifact.code),
      name(name),
      symbol(artifact.facts.text("entry")),
      frameBytes(artifact.facts.number("frame_bytes")) {
  std::istringstream listed(artifact.facts.text("words"));
  for (size_t offset; listed >> offset;) offsets.push_back(offset);
}

std::unique_ptr<batched::Channel> openChannel(batched::BatchedDevice& device, Driver& driver,
                                              Memory& memory) {
  return std::make_unique<VortexChannel>(device, driver, memory);
}

}  // namespace anywarp::vortex
