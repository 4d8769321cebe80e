#include "devices/vulkan/pipelines.h"

#include <algorithm>

#include "core/status.h"
#include "devices/batched/queue.h"

namespace anywarp::vulkan {
namespace {

constexpr uint32_t kModule = 16, kCache = 17, kSharedGranule = 1024;

}  // namespace

Pipelines::Pipelines(Adapter& adapter, uint64_t shift, const Artifact& artifact,
                     const std::string& name)
    : adapter_(adapter), shift_(shift), artifact_(artifact), name_(name) {
  BytesInfo info = {kModule, nullptr, 0, artifact_.code.size(), artifact_.code.data()};
  check(vk().CreateShaderModule(adapter.device(), &info, nullptr, &module_),
        ("load " + name).c_str());
}

Pipelines::~Pipelines() {
  for (auto& [shape, pipeline] : pipelines_)
    vk().DestroyPipeline(adapter_.device(), pipeline, nullptr);
  vk().DestroyShaderModule(adapter_.device(), module_, nullptr);
}

Handle Pipelines::ready(const batched::Shape& shape) {
  // Sizes that differ by little share a pipeline.
  uint32_t bytes = (shape.sharedBytes + kSharedGranule - 1) / kSharedGranule * kSharedGranule;
  bytes = std::clamp(bytes, 8u, adapter_.sharedBytes / 8 * 8);
  const auto& [x, y, z] = shape.block;
  std::lock_guard lock(mutex_);
  Handle& pipeline = pipelines_[{x, y, z, bytes}];
  if (!pipeline)
    pipeline = create({shift_, {x, y, z}, {bytes, bytes / 2, bytes / 4, bytes / 8}, 0});
  return pipeline;
}

Handle Pipelines::create(const Constants& constants) {
  static constexpr SpecializationEntry kEntries[] = {
      {3, 0, 8}, {0, 8, 4}, {1, 12, 4}, {2, 16, 4}, {4, 20, 4}, {5, 24, 4}, {6, 28, 4}, {7, 32, 4}};
  constexpr Flags kFullSubgroups = 2;
  const Specialization specialization = {std::size(kEntries), kEntries, sizeof constants,
                                         &constants};
  const Numbers warpSized = {1000225001, nullptr, {32}};
  PipelineInfo info;
  info.layout = adapter_.layout;
  info.stage.module = module_, info.stage.specialization = &specialization;
  info.stage.entry = artifact_.facts.text("entry").c_str();
  if (artifact_.facts.number("as_row"))
    info.stage.next = &warpSized, info.stage.flags = kFullSubgroups;

  Record subject = Record().add("vulkan", adapter_.cacheIdentity).add("code", artifact_.code);
  std::string key =
      subject.add("constants", {reinterpret_cast<const char*>(&constants), sizeof constants})
          .encode();
  Artifact saved = cache::find(key).value_or(Artifact());
  BytesInfo contents = {kCache, nullptr, 0, saved.code.size(), saved.code.data()};
  Handle device = adapter_.device(), cache, pipeline = nullptr;
  check(vk().CreatePipelineCache(device, &contents, nullptr, &cache), "create a cache");
  Result result = vk().CreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline);
  if (size_t size;
      !result && saved.code.empty() && !vk().GetPipelineCacheData(device, cache, &size, nullptr)) {
    saved.code.resize(size);
    if (!vk().GetPipelineCacheData(device, cache, &size, saved.code.data()))
      cache::store(key, saved);
  }
  vk().DestroyPipelineCache(device, cache, nullptr);
  check(result, ("build " + name_).c_str());
  static std::once_flag compilerIsLoaded;
  std::call_once(compilerIsLoaded, batched::DriverUse::precedeExitHandlers);
  return pipeline;
}

}  // namespace anywarp::vulkan
