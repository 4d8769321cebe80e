// The SYCL contender. build.py puts the chosen kernels, and FOR_EACH_KERNEL to list them, in front
// of it.
#include "contender.h"

namespace bench {
namespace {

template <int D>
sycl::nd_range<D> spaceOf(Extent grid, Extent block) {
  if constexpr (D == 1) return {size_t(grid.x) * block.x, block.x};
  if constexpr (D == 2) return {{grid.y * block.y, grid.x * block.x}, {block.y, block.x}};
}

using Launcher = std::function<void(sycl::handler&)>;

template <int D, class... T>
Launcher bound(void (*kernel)(sycl::handler&, sycl::nd_range<D>, T...), const Problem& problem,
               [[maybe_unused]] void** values) {
  std::tuple<T...> given{*static_cast<T*>(*values++)...};
  return [=, space = spaceOf<D>(problem.grid, problem.block)](sycl::handler& group) {
    std::apply([&](T... each) { kernel(group, space, each...); }, given);
  };
}

Launcher launcherFor(const Problem& problem, void** values) {
#define KERNEL(name) \
  if (problem.kernel == #name) return bound(::name, problem, values);
  FOR_EACH_KERNEL(KERNEL)
#undef KERNEL
  throw std::runtime_error("this executable was built without the kernel " + problem.kernel);
}

class Sycl : public Backend {
 public:
  std::string describe() override {
    return queue_.get_device().get_info<sycl::info::device::name>();
  }

  void prepare(Problem& problem) override {
    for (void* buffer : buffers_) sycl::free(buffer, queue_);
    problem_ = &problem;
    buffers_.assign(problem.arguments.size(), nullptr);
    std::vector<void*> values;
    for (size_t i = 0; i < buffers_.size(); i++) {
      bool isScalar = problem.arguments[i].kind == Argument::kScalar;
      if (!isScalar) buffers_[i] = sycl::malloc_device(host(i).size(), queue_);
      values.push_back(isScalar ? static_cast<void*>(host(i).data()) : &buffers_[i]);
    }
    launcher_ = launcherFor(problem, values.data());
  }

  void upload(size_t i) override {
    queue_.memcpy(buffers_[i], host(i).data(), host(i).size()).wait();
  }
  void download(size_t i) override {
    queue_.memcpy(host(i).data(), buffers_[i], host(i).size()).wait();
  }
  void launch() override { queue_.submit(std::ref(launcher_)); }
  void synchronize() override { queue_.wait(); }

 private:
  std::vector<char>& host(size_t i) { return problem_->arguments[i].bytes; }

  sycl::queue queue_{sycl::property::queue::in_order()};
  Problem* problem_ = nullptr;
  Launcher launcher_;
  std::vector<void*> buffers_;
};

}  // namespace
}  // namespace bench

int main() {
  bench::Sycl backend;
  return bench::serve(backend);
}
