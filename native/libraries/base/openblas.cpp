#include "base/openblas.h"

#include <anywarp/library_support.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "base/library.h"

namespace anywarp::library {
namespace {

// anywarp/libraries.py looks for this text, to learn which libraries need the file.
constexpr char kFile[] = "scipy_openblas32/lib/libscipy_openblas.so";

void* open(const std::string& caller) {
  std::string path = anywarpFindPackageFile(kFile);
  if (path.empty())
    fail(cudaErrorNotSupported, caller + " needs OpenBLAS; run: pip install 'anywarp[libraries]'");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) fail(cudaErrorNotSupported, caller + " cannot load OpenBLAS: " + dlerror());
  const char* threads = getenv("ANYWARP_CPU_THREADS");
  auto setThreads = (void (*)(int))dlsym(library, "scipy_openblas_set_num_threads");
  if (threads && *threads && setThreads) setThreads(std::max(atoi(threads), 1));
  // LAPACK also returns what it would print there, as when a matrix holds a NaN.
  using Handler = void (*)(const char*, const int*, size_t);
  if (auto setHandler = (Handler (*)(Handler))dlsym(library, "scipy_openblas_set_xerbla"))
    setHandler([](const char*, const int*, size_t) {});
  return library;
}

}  // namespace

void* openblasFunction(const std::string& name, const std::string& caller) {
  static void* library = open(caller);
  if (void* function = dlsym(library, ("scipy_" + name).c_str())) return function;
  fail(cudaErrorNotSupported, caller + " needs " + name + ", which this OpenBLAS lacks");
}

}  // namespace anywarp::library
