#include "core/profile.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

#include "core/library_call.h"
#include "core/memory.h"

namespace anywarp::profile {
namespace {

using Clock = std::chrono::steady_clock;

// Markers know only the time since another, so one is tied to the host's clock.
struct Anchor {
  std::shared_ptr<Marker> marker;
  Clock::time_point time;
};

struct Pending {
  Record record;
  Anchor anchor;
  std::shared_ptr<Marker> start, end;
};

struct Profile {
  std::recursive_mutex mutex;
  const std::string path = setting("ANYWARP_PROFILE");
  const pid_t process = getpid();
  std::map<const KernelCode*, std::string> names;
  std::map<const Context*, Anchor> anchors;
  std::map<const Queue*, std::deque<Pending>> pending;
  std::map<const Queue*, size_t> streams;
  bool hasWarned = false;
};

Profile& state() {
  static Profile& instance = *new Profile;
  return instance;
}

uint64_t nanoseconds(Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

std::string framed(Record record) {
  std::string bytes = record.add("process", getpid()).encode();
  return encodeLength(bytes.size()) + bytes;
}

void append(const std::string& bytes) {
  if (bytes.empty()) return;
  std::lock_guard lock(state().mutex);
  int file = open(state().path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  bool isWritten = file >= 0 && write(file, bytes.data(), bytes.size()) == ssize_t(bytes.size());
  if (!isWritten && !std::exchange(state().hasWarned, true))
    warn("cannot write to " + state().path + ": " + strerror(errno));
  if (file >= 0) close(file);
}

std::string spell(dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

std::string sideOf(const Rows& rows) {
  std::optional<memory::Allocation> found = memory::find(rows.start);
  return found && !found->isHost() ? "device" : "host";
}

Record describe(const Command& command) {
  Record record;
  if (auto* launch = std::get_if<Launch>(&command)) {
    std::lock_guard lock(state().mutex);
    record.add("kind", "kernel").add("name", state().names[launch->code]);
    record.add("grid", spell(launch->grid)).add("block", spell(launch->block));
  } else if (auto* copy = std::get_if<Copy>(&command)) {
    record.add("kind", "copy").add("name", sideOf(copy->from) + " to " + sideOf(copy->to));
    record.add("bytes", copy->extent.total());
  } else if (auto* fill = std::get_if<Fill>(&command)) {
    record.add("kind", "fill").add("name", sideOf(fill->to)).add("bytes", fill->extent.total());
  } else if (auto* library = LibraryCall::in(std::get<HostCall>(command))) {
    record.add("kind", "library").add("name", library->name);
  } else {
    record.add("kind", "callback").add("name", "host");
  }
  return record;
}

Anchor anchorOf(Context& context) {
  std::lock_guard lock(state().mutex);
  Anchor& anchor = state().anchors[&context];
  if (!anchor.marker) {
    anchor.marker = context.device.createQueue({false, false})->mark(true);
    anchor.marker->wait();
    anchor.time = Clock::now();
    // Registered after the driver's own handlers, and so run before them.
    std::atexit(collect);
  }
  return anchor;
}

}  // namespace

bool isOn() {
  static const bool on = !state().path.empty();
  return on;
}

void submit(Context& context, Queue& queue, Command&& command) {
  Pending work = {describe(command), anchorOf(context), queue.mark(true), nullptr};
  queue.submit(std::move(command));
  work.end = queue.mark(true);
  std::lock_guard lock(state().mutex);
  size_t stream = state().streams.try_emplace(&queue, state().streams.size()).first->second;
  work.record.add("device", context.ordinal).add("stream", stream);
  state().pending[&queue].push_back(std::move(work));
}

void collect() {
  if (!isOn() || getpid() != state().process) return;
  std::lock_guard lock(state().mutex);
  std::string records;
  for (auto& [queue, works] : state().pending) {
    try {
      for (; !works.empty() && works.front().end->reached(); works.pop_front()) {
        auto& [record, anchor, start, end] = works.front();
        auto span = [](Marker& from, Marker& to) {
          return uint64_t(1e6 * std::max(0.f, to.millisecondsSince(from)));
        };
        record.add("start", nanoseconds(anchor.time) + span(*anchor.marker, *start));
        records += framed(record.add("duration", span(*start, *end)));
      }
    } catch (const Error&) {
      works.clear();  // The device has faulted.
    }
  }
  append(records);
}

void nameCode(const KernelCode* code, const std::string& symbol) {
  std::lock_guard lock(state().mutex);
  state().names[code] = symbol;
}

void describeVariant(const std::string& symbol, const std::string& block, const Record& facts) {
  Record record = Record().add("kind", "variant").add("name", symbol).add("block", block);
  append(
      framed(record.add("summary", facts.text("summary")).add("remarks", facts.text("remarks"))));
}

void noteCounts(const std::string& symbol, const Record& counts) {
  append(framed(Record().add("kind", "counts").add("name", symbol).add("counts", counts.encode())));
}

void noteCompile(const std::string& symbol, Clock::time_point start) {
  Record record = Record().add("kind", "compile").add("name", symbol);
  record.add("start", nanoseconds(start));
  append(framed(record.add("duration", nanoseconds(Clock::now()) - nanoseconds(start))));
}

}  // namespace anywarp::profile
