// The CUDA contender, which anywarp and nvcc both build. build.py puts the chosen kernels, and
// FOR_EACH_KERNEL to list them, in front of it.
#include <utility>

#include "contender.h"

namespace bench {
namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class... T, size_t... I>
void launchTyped(void (*kernel)(T...), dim3 grid, dim3 block, void** values,
                 std::index_sequence<I...>) {
  kernel<<<grid, block>>>(*static_cast<T*>(values[I])...);
}

template <class... T>
constexpr size_t arity(void (*)(T...)) {
  return sizeof...(T);
}

using Launcher = void (*)(dim3 grid, dim3 block, void** values);

Launcher launcherFor(const std::string& name) {
#define KERNEL(kernel)                                                      \
  if (name == #kernel)                                                      \
    return [](dim3 grid, dim3 block, void** values) {                       \
      launchTyped(kernel, grid, block, values,                              \
                  std::make_index_sequence<arity(decltype (&kernel)())>()); \
    };
  FOR_EACH_KERNEL(KERNEL)
#undef KERNEL
  throw std::runtime_error("this executable was built without the kernel " + name);
}

class Cuda : public Backend {
 public:
  std::string describe() override {
    cudaDeviceProp device;
    require(cudaGetDeviceProperties(&device, 0));
    return device.name + (", " + std::to_string(device.multiProcessorCount)) + " multiprocessors";
  }

  void prepare(Problem& problem) override {
    for (void* buffer : buffers_) require(cudaFree(buffer));
    problem_ = &problem;
    launcher_ = launcherFor(problem.kernel);
    buffers_.assign(problem.arguments.size(), nullptr);
    values_.clear();
    for (size_t i = 0; i < buffers_.size(); i++) {
      bool isScalar = problem.arguments[i].kind == Argument::kScalar;
      if (!isScalar) require(cudaMalloc(&buffers_[i], host(i).size()));
      values_.push_back(isScalar ? static_cast<void*>(host(i).data()) : &buffers_[i]);
    }
  }

  void upload(size_t i) override {
    require(cudaMemcpy(buffers_[i], host(i).data(), host(i).size(), cudaMemcpyHostToDevice));
  }

  void download(size_t i) override {
    require(cudaMemcpy(host(i).data(), buffers_[i], host(i).size(), cudaMemcpyDeviceToHost));
  }

  void launch() override {
    Extent grid = problem_->grid, block = problem_->block;
    launcher_(dim3(grid.x, grid.y), dim3(block.x, block.y), values_.data());
  }

  void synchronize() override {
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
  }

  double secondsBetweenEvents(int launches) override {
    cudaEvent_t start, stop;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&stop));
    launch();  // Keeps the device busy while the host queues what is timed.
    require(cudaEventRecord(start));
    for (int i = 0; i < launches; i++) launch();
    require(cudaEventRecord(stop));
    synchronize();
    float milliseconds;
    require(cudaEventElapsedTime(&milliseconds, start, stop));
    require(cudaEventDestroy(start));
    require(cudaEventDestroy(stop));
    return milliseconds / 1e3;
  }

 private:
  std::vector<char>& host(size_t i) { return problem_->arguments[i].bytes; }

  Problem* problem_ = nullptr;
  Launcher launcher_ = nullptr;
  std::vector<void*> buffers_, values_;
};

}  // namespace
}  // namespace bench

int main() {
  bench::Cuda backend;
  return bench::serve(backend);
}
