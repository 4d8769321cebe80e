#include "devices/gpu/constant_mirrors.h"

#include <algorithm>

#include "devices/gpu/gpu_device.h"

namespace anywarp::gpu {

void ConstantMirrors::refresh(const Mirror& mirror, size_t from, size_t to, StreamHandle stream) {
  device_.check(
      device_.copy({{mirror.copy + from}, {mirror.variable + from}, {to - from}}, stream));
}

void ConstantMirrors::add(const std::vector<Mirror>& mirrors) {
  if (mirrors.empty()) return;
  std::lock_guard lock(mutex_);
  device_.check(device_.use().synchronize());
  for (const Mirror& mirror : mirrors) refresh(mirror, 0, mirror.bytes, nullptr);
  device_.check(device_.driver.waitForStream(nullptr));
  mirrors_.insert(mirrors_.end(), mirrors.begin(), mirrors.end());
}

void ConstantMirrors::remove(ModuleHandle owner) {
  std::lock_guard lock(mutex_);
  auto isOwned = [&](const Mirror& mirror) { return mirror.owner == owner; };
  mirrors_.erase(std::remove_if(mirrors_.begin(), mirrors_.end(), isOwned), mirrors_.end());
}

void ConstantMirrors::clear() {
  std::lock_guard lock(mutex_);
  mirrors_.clear();
  exposed_.clear();
  anyExposed_ = false;
}

void ConstantMirrors::afterWrite(const Rows& rows, const Extent& extent, StreamHandle stream) {
  std::lock_guard lock(mutex_);
  for (const Mirror& mirror : mirrors_) {
    char* first = std::max(rows.start, mirror.variable);
    char* end = std::min(rows.start + extent.spanIn(rows), mirror.variable + mirror.bytes);
    if (first < end) refresh(mirror, first - mirror.variable, end - mirror.variable, stream);
  }
}

void ConstantMirrors::expose(void* variable) {
  std::lock_guard lock(mutex_);
  exposed_.insert(variable);
  anyExposed_ = true;
}

void ConstantMirrors::beforeLaunch(ModuleHandle owner, StreamHandle stream) {
  if (!anyExposed_) return;
  std::lock_guard lock(mutex_);
  for (const Mirror& mirror : mirrors_)
    if (mirror.owner == owner && exposed_.count(mirror.variable))
      refresh(mirror, 0, mirror.bytes, stream);
}

}  // namespace anywarp::gpu
