// hipRTC and NVRTC: headers, names, logs, and sources written for a compiler with no headers.
#include <hip/hiprtc.h>

#include <string>

#include "check.h"
#include "temporary_file.h"

static const char* const kSource = R"(
#include <hip/hip_runtime.h>
#include "../inner/factor.h"
#include FROM_DISK
typedef unsigned long long uint64_t;
namespace std { template <class> struct remove_cv { static const int value = 100; }; }
int helper() { return std::remove_cv<int>::value; }
#warning a word
__device__ T index = sizeof(uint64_t);
template <class U, int N>
__global__ void scale(U* to) { assert(false); *to = N * kFactor + helper() + kOffset + index; }
// No line ends this comment)";

static std::string logOf(hiprtcProgram program) {
  size_t bytes;
  OK(hiprtcGetProgramLogSize(program, &bytes));
  std::string log(bytes, '?');
  OK(hiprtcGetProgramLog(program, &log[0]));
  return log;
}

static int compileAndRun(const char* headerOnDisk) {
  hiprtcProgram program;
  const char *header = "constexpr int kFactor = 10;", *name = "../inner/factor.h", *lowered;
  std::string macro = std::string("-D FROM_DISK=\"") + headerOnDisk + '"';
  const char* options[] = {macro.c_str(), "-default-device", "--gpu-architecture=gfx90a", "-DT=int",
                           "-DNDEBUG"};
  OK(hiprtcCreateProgram(&program, kSource, "a \"quoted\" name.hip", 1, &header, &name));
  OK(hiprtcAddNameExpression(program, "scale<int, 3>"));
  OK(hiprtcCompileProgram(program, 5, options));
  TRUE(logOf(program).find("a \"quoted\" name.hip:8:2: warning: a word") != std::string::npos);
  OK(hiprtcGetLoweredName(program, "scale<int, 3>", &lowered));
  size_t bytes = 0;
  OK(hiprtcGetCodeSize(program, &bytes));
  std::string code(bytes, 0);
  OK(hiprtcGetCode(program, &code[0]));

  hipModule_t module;
  hipFunction_t function;
  int* result;
  void* arguments[] = {&result};
  OK(hipMalloc(&result, 4));
  OK(hipModuleLoadData(&module, code.data()));
  OK(hipModuleGetFunction(&function, module, lowered));
  OK(hiprtcDestroyProgram(&program));
  OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  return fetch(result);
}

int main() {
  TemporaryFile header("const int kOffset = 1000;");
  EQ(compileAndRun(header.path), 1138);
  std::ofstream(header.path) << "const int kOffset = 2000;";
  EQ(compileAndRun(header.path), 2138);

  hiprtcProgram program;
  const char* option = "--no-such-option";
  OK(hiprtcCreateProgram(&program, "", nullptr, 0, nullptr, nullptr));
  hiprtcResult result = hiprtcCompileProgram(program, 1, &option);
  TRUE(!strcmp(hiprtcGetErrorString(result), "HIPRTC_ERROR_INVALID_OPTION"));
  TRUE(logOf(program).find(option) != std::string::npos);

  int major, minor, count, architecture;
  OK(hiprtcVersion(&major, &minor));
  EQ(major * 1000 + minor * 10, CUDART_VERSION);
  OK(nvrtcGetNumSupportedArchs(&count)), OK(nvrtcGetSupportedArchs(&architecture));
  TRUE(count == 1 && architecture == 80);
  return finish();
}
