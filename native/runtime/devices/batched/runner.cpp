#include "devices/batched/runner.h"

#include <cstdio>
#include <cstring>

#include "core/device_printf.h"
#include "core/nested_launches.h"
#include "core/status.h"

namespace anywarp::batched {
namespace {

constexpr size_t kMostArgumentBytes = 32 << 10;

template <class T>
Rows rowsOf(T* object) {
  return {reinterpret_cast<char*>(object)};
}

}  // namespace

void Runner::run(Command&& command) {
  if (device_.fault) return;
  auto* launch = std::get_if<Launch>(&command);
  if (launch && launch->nested) {
    auto runOne = [this](Command&& each) {
      if (auto* child = std::get_if<Launch>(&each))
        static_cast<LoadedKernel*>(child->code)->prepare(*child);
      run(std::move(each));
    };
    return launch->nested->run(std::move(*launch), {runOne, [this] { finish(); }});
  }
  Command& kept = unfinished_.emplace_back(std::move(command));
  if (launch)
    start(std::get<Launch>(kept));
  else if (auto* copy = std::get_if<Copy>(&kept))
    channel_->copy(*copy);
  else
    channel_->fill(std::get<Fill>(kept));
}

void Runner::finish() {
  channel_->finish();
  unfinished_.clear();
}

char* Runner::mailbox() {
  if (!mailbox_) {
    mailbox_ = device_.reserve(sizeof(Mailbox) + Mailbox::kCapacity);
    channel_->fill({{mailbox_.get()}, {sizeof(Mailbox)}, 0, 4});
  }
  return mailbox_.get();
}

// One place serves every launch, since the channel runs them in turn.
char* Runner::spill(Launch& launch) {
  if (!spilled_) spilled_ = device_.reserve(kMostArgumentBytes);
  require(launch.arguments.size() <= kMostArgumentBytes);
  channel_->copy({{spilled_.get()}, {launch.arguments.data()}, {launch.arguments.size()}});
  return spilled_.get();
}

void Runner::start(Launch& launch) {
  auto& kernel = static_cast<LoadedKernel&>(*launch.code);
  const dim3 &grid = launch.grid, &block = launch.block;
  LaunchHeader header = {kernel.constants.get(),
                         kernel.reads(offsetof(LaunchHeader, mailbox)) ? mailbox() : nullptr,
                         kernel.reads(offsetof(LaunchHeader, spilled)) ? spill(launch) : nullptr,
                         {grid.x, grid.y, grid.z},
                         0,
                         {uint16_t(block.x), uint16_t(block.y), uint16_t(block.z)},
                         uint16_t(launch.sharedBytes)};
  Dispatch dispatch = kernel.dispatch(launch);
  dispatch.reached.insert(dispatch.reached.end(), {header.mailbox, header.spilled});
  for (; header.firstBlock < grid.x; header.firstBlock += dispatch.grid.x) {
    dispatch.grid.x = std::min(grid.x - header.firstBlock, device_.limits.gridWidth);
    dispatch.words.clear();
    for (size_t offset : kernel.words) {
      uint64_t& word = dispatch.words.emplace_back();
      if (offset < sizeof header) {
        memcpy(&word, reinterpret_cast<char*>(&header) + offset, sizeof word);
      } else {
        offset -= sizeof header;
        memcpy(&word, &launch.arguments[offset],
               std::min(sizeof word, launch.arguments.size() - offset));
      }
    }
    channel_->launch(dispatch);
  }
  if (header.mailbox) readMailbox(kernel);
}

// Nothing may run after a kernel that has failed, so this waits for it.
void Runner::readMailbox(const LoadedKernel& kernel) {
  Mailbox state;
  channel_->copy({rowsOf(&state), {mailbox_.get()}, {sizeof state}});
  channel_->finish();
  if (!state.used && !state.fault) return;
  deliver(kernel, state.firstLost ? ~state.firstLost : state.used);
  channel_->fill({{mailbox_.get()}, {sizeof state}, 0, 4});
  if (state.firstLost)
    warn("some of what " + kernel.name + " printed was lost, since the buffer was full");
  if (state.fault == Mailbox::kLoopCutShort) {
    state.fault = cudaErrorNotSupported;
    reportError(kernel.name +
                " failed, since this driver ends a thread's loops after 65,535 rounds in all; cpu "
                "and nvidia have no such limit");
  } else if (const char* reason = kernel.constantText(state.reason)) {
    reportError(kernel.name + " failed: " + reason);
  }
  if (state.fault) device_.fault = cudaError_t(state.fault);
}

void Runner::deliver(const LoadedKernel& kernel, size_t bytes) {
  if (!bytes) return;
  std::vector<char> letters(bytes + 1);
  char* onDevice = mailbox_.get() + sizeof(Mailbox);
  channel_->copy({{letters.data()}, {onDevice}, {bytes}});
  channel_->finish();
  std::string printed;
  auto findText = [&](const char* text) -> const char* {
    if (size_t offset = uintptr_t(text) - uintptr_t(onDevice); offset < bytes)
      return &letters[offset];
    return kernel.constantText(text);
  };
  for (size_t at = 0; at + sizeof(Letter) <= bytes;) {
    auto& letter = reinterpret_cast<Letter&>(letters[at]);
    if (letter.bytes < sizeof letter || (at += letter.bytes) > bytes) break;
    const char* format = findText(letter.format);
    std::string text;
    if (format) formatDevicePrintf(text, format, reinterpret_cast<char*>(&letter + 1), findText);
    letter.isError ? void(fputs(text.c_str(), stderr)) : void(printed += text);
  }
  device_.output.add(printed);
}

}  // namespace anywarp::batched
