#include "core/argument_variants.h"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/background.h"
#include "core/stage2.h"
#include "core/status.h"

namespace anywarp {
namespace {

constexpr unsigned kMostVariants = 3, kLaunchesOfProof = 8;
constexpr uint64_t kAlignment = 16;
// A program that ends sooner than this has nothing to gain.
constexpr std::chrono::milliseconds kTimeOfProof{500};

}  // namespace

uint64_t ArgumentVariants::Watched::read(const char* arguments) const {
  uint64_t value = 0;
  memcpy(&value, arguments + offset, bytes);
  return isPointer ? value % kAlignment : value;
}

ArgumentVariants::ArgumentVariants(const KernelSource& source, Record request, bool eager)
    : source_(source), request_(std::move(request)), eager_(eager), reviewsLeft_(kMostVariants) {
  const auto& parameters = source.description.parameters;
  for (size_t i = 0; i < parameters.size(); i++) {
    const auto& [offset, bytes, kind, members] = parameters[i];
    std::string name = std::to_string(i);
    if (kind == "integer" || kind == "pointer")
      watched_.push_back({name, offset, bytes, kind == "pointer"});
    for (const auto& each : members)
      watched_.push_back(
          {name + "+" + std::to_string(each.offset), offset + each.offset, each.bytes, false});
  }
  if (watched_.empty()) reviewsLeft_ = 0;
  if (!watched_.empty() && !eager) recall();
}

KernelCode* ArgumentVariants::find(const char* arguments) const {
  auto holds = [&](const Assumption& each) {
    return watched_[each.watched].read(arguments) == each.value;
  };
  for (auto each = variants_.rbegin(); each != variants_.rend(); ++each)
    if (std::all_of(each->assumptions.begin(), each->assumptions.end(), holds))
      return each->code.get();
  return nullptr;
}

KernelCode* ArgumentVariants::select(const char* arguments) {
  std::lock_guard lock(mutex_);
  KernelCode* found = find(arguments);
  if (reviewsLeft_ == 0 || (found && launchesWatched_ == 0)) return found;
  watch(arguments);
  if (eager_) {
    reviewsLeft_--, launchesWatched_ = 0;
    if (Assumptions assumed = stable(); !assumed.empty())
      variants_.push_back(load(compile(source_.bundles, assumed), assumed));
    return find(arguments);
  }
  if (launchesWatched_ <= kLaunchesOfProof && ++launchesWatched_ == kLaunchesOfProof)
    scheduleReview();
  return found;
}

void ArgumentVariants::watch(const char* arguments) {
  for (Watched& each : watched_) {
    uint64_t value = each.read(arguments);
    each.changed = launchesWatched_ && (each.changed || value != each.last);
    each.last = value;
  }
  // A variant from an earlier run says nothing about what changes in this one.
  if (reviewsLeft_ == kMostVariants || variants_.empty()) return;
  for (const Assumption& assumed : variants_.back().assumptions)
    watched_[assumed.watched].misled |= watched_[assumed.watched].last != assumed.value;
}

auto ArgumentVariants::stable() const -> Assumptions {
  Assumptions assumptions;
  for (size_t i = 0; i < watched_.size(); i++) {
    const Watched& each = watched_[i];
    // A struct may hold an address as a number, which some devices convert at the launch.
    bool mayBeAddress = each.name.find('+') != each.name.npos && int64_t(each.last) > UINT32_MAX;
    if (!each.changed && !each.misled && !(each.isPointer && each.last) && !mayBeAddress)
      assumptions.push_back({i, each.last});
  }
  return assumptions;
}

Record ArgumentVariants::requestFor(const Assumptions& assumptions) const {
  std::string text;
  for (const auto& [index, value] : assumptions)
    text += (text.empty() ? "" : ",") + watched_[index].name +
            (watched_[index].isPointer ? "%" + std::to_string(kAlignment)
                                       : "=" + std::to_string(value));
  return Record(request_).add("arguments", text);
}

Record ArgumentVariants::memoKey() const { return Record(request_).add("memo", "arguments"); }

// Only what is already compiled is recalled, so that a warm run starts no compiler.
void ArgumentVariants::recall() {
  std::optional<Artifact> memo = stage2::findCached(source_.bundles, memoKey());
  if (!memo) return;
  Assumptions assumed;
  std::istringstream words(memo->facts.text("assumptions"));
  for (Assumption each; words >> each.watched >> each.value && each.watched < watched_.size();)
    assumed.push_back(each);
  if (std::optional<Artifact> code = stage2::findCached(source_.bundles, requestFor(assumed)))
    variants_.push_back(load(*code, assumed));
}

Artifact ArgumentVariants::compile(const std::vector<Bundle>& bundles,
                                   const Assumptions& assumptions) const {
  Artifact artifact =
      stage2::ask(bundles, requestFor(assumptions),
                  "cannot specialise the kernel " + demangle(request_.text("kernel")));
  std::string words;
  for (const auto& [index, value] : assumptions)
    words += std::to_string(index) + " " + std::to_string(value) + " ";
  stage2::remember(bundles, memoKey(), Record().add("assumptions", words));
  return artifact;
}

auto ArgumentVariants::load(const Artifact& artifact, Assumptions assumptions) const -> Variant {
  auto code = source_.context.device.load(artifact, source_.description, source_.variables);
  debug(1, "the kernel " + demangle(source_.description.name) +
               " has a variant for the arguments " + requestFor(assumptions).text("arguments"));
  return {std::move(assumptions), std::move(code)};
}

void ArgumentVariants::scheduleReview() {
  // The library that holds the bundles may be closed before the review.
  std::vector<std::string> copies;
  for (const Bundle& bundle : source_.bundles) copies.emplace_back(bundle.bytes());
  background::schedule(kTimeOfProof, [self = shared_from_this(), copies = std::move(copies)] {
    std::vector<Bundle> bundles;
    for (const std::string& copy : copies) bundles.emplace_back(copy.data());
    self->review(bundles);
  });
}

void ArgumentVariants::review(const std::vector<Bundle>& bundles) {
  std::unique_lock lock(mutex_);
  Assumptions assumed = stable();
  auto isAssumed = [&](const Assumption& one) {
    return std::any_of(assumed.begin(), assumed.end(), [&](const Assumption& other) {
      return one.watched == other.watched && one.value == other.value;
    });
  };
  auto isSame = [&](const Variant& variant) {
    const Assumptions& its = variant.assumptions;
    return its.size() == assumed.size() && std::all_of(its.begin(), its.end(), isAssumed);
  };
  // Watching stops for good here, and if what follows fails.
  unsigned left = std::exchange(reviewsLeft_, 0) - 1;
  if (abandoned_ || assumed.empty() || std::any_of(variants_.begin(), variants_.end(), isSame))
    return;
  lock.unlock();

  Artifact artifact = compile(bundles, assumed);
  source_.context.whenIdle([=, self = shared_from_this()] {
    std::lock_guard lock(mutex_);
    if (abandoned_) return;
    variants_.push_back(load(artifact, assumed));
    reviewsLeft_ = left, launchesWatched_ = 0;
  });
}

void ArgumentVariants::abandon() {
  std::lock_guard lock(mutex_);
  abandoned_ = true;
  variants_.clear();
}

}  // namespace anywarp
