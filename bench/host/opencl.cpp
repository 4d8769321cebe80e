// The OpenCL contender: runs the twins in the folder that it is given, on the first platform's CPU.
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "contender.h"
#include "opencl_api.h"

namespace bench {
namespace {

void require(int status, const char* step) {
  if (status) throw std::runtime_error("OpenCL error " + std::to_string(status) + " in " + step);
}

template <class Function, class... T>
Handle create(const char* step, Function function, T... arguments) {
  int status;
  Handle made = function(arguments..., &status);
  require(status, step);
  return made;
}

class OpenCl : public Backend {
 public:
  explicit OpenCl(std::string folder) : folder_(std::move(folder)) {
    Handle platform;
    require(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device_, nullptr), "finding a CPU");
    context_ = create("making a context", clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
    queue_ = create("making a queue", clCreateCommandQueue, context_, device_, 0);
  }

  std::string describe() override {
    return property(CL_DEVICE_NAME) + ", driver " + property(CL_DRIVER_VERSION);
  }

  void prepare(Problem& problem) override {
    for (const auto& [i, buffer] : buffers_) require(clReleaseMemObject(buffer), "freeing");
    problem_ = &problem;
    buffers_.clear();
    spellings_.clear();
    for (size_t i = 0; i < problem.arguments.size(); i++)
      if (problem.arguments[i].kind != Argument::kScalar)
        buffers_[i] = create("allocating", clCreateBuffer, context_, CL_MEM_READ_WRITE,
                             host(i).size(), nullptr);
  }

  void chooseSpelling(const std::string& options) override {
    if (!spellings_.count(options)) spellings_[options] = build(options);
    kernel_ = spellings_[options];
  }

  void upload(size_t i) override {
    require(clEnqueueWriteBuffer(queue_, buffers_[i], true, 0, host(i).size(), host(i).data(), 0,
                                 nullptr, nullptr),
            "writing");
  }

  void download(size_t i) override {
    require(clEnqueueReadBuffer(queue_, buffers_[i], true, 0, host(i).size(), host(i).data(), 0,
                                nullptr, nullptr),
            "reading");
  }

  void launch() override {
    Extent grid = problem_->grid, block = problem_->block;
    size_t local[] = {block.x, block.y}, global[] = {grid.x * local[0], grid.y * local[1]};
    require(clEnqueueNDRangeKernel(queue_, kernel_, global[1] > 1 ? 2 : 1, nullptr, global, local,
                                   0, nullptr, nullptr),
            "launching");
  }

  void synchronize() override { require(clFinish(queue_), "waiting"); }

 private:
  std::vector<char>& host(size_t i) { return problem_->arguments[i].bytes; }

  std::string property(unsigned what) const {
    char text[1024];
    require(clGetDeviceInfo(device_, what, sizeof text, text, nullptr), "describing the device");
    return text;
  }

  // anywarp compiles for the block's shape, so the twins are told it too.
  std::string source() const {
    std::ostringstream text;
    text << "#define KERNEL kernel __attribute__((reqd_work_group_size(" << problem_->block.x
         << ", " << problem_->block.y << ", 1))) void\n#line 1\n"
         << std::ifstream(folder_ + "/" + problem_->kernel + ".cl").rdbuf();
    return text.str();
  }

  Handle build(const std::string& options) {
    std::string text = source();
    const char* start = text.c_str();
    Handle program =
        create("reading a twin", clCreateProgramWithSource, context_, 1, &start, nullptr);
    if (clBuildProgram(program, 1, &device_, options.c_str(), nullptr, nullptr)) {
      std::vector<char> log(1 << 20);
      clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                            nullptr);
      throw std::runtime_error("cannot build " + problem_->kernel + ".cl:\n" + log.data());
    }
    Handle kernel = create("finding the kernel", clCreateKernel, program, problem_->kernel.c_str());
    for (size_t i = 0; i < problem_->arguments.size(); i++)
      require(buffers_.count(i) ? clSetKernelArg(kernel, i, sizeof(Handle), &buffers_[i])
                                : clSetKernelArg(kernel, i, host(i).size(), host(i).data()),
              "setting an argument");
    return kernel;
  }

  std::string folder_;
  Handle device_, context_, queue_, kernel_ = nullptr;
  Problem* problem_ = nullptr;
  std::map<size_t, Handle> buffers_;
  std::map<std::string, Handle> spellings_;
};

}  // namespace
}  // namespace bench

int main(int count, char** words) try {
  bench::OpenCl backend(count > 1 ? words[1] : ".");
  return bench::serve(backend);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
