#include "base/fortran.h"

#include <algorithm>
#include <climits>
#include <memory>
#include <tuple>

#include "base/library.h"
#include "base/openblas.h"

namespace anywarp::library {
namespace {

constexpr size_t kMostArguments = 28;

template <size_t>
using Address = const void*;

// The callers' conventions let a function ignore arguments beyond its own.
template <size_t... kIndex>
void invoke(void* function, const Arguments& arguments, std::index_sequence<kIndex...>) {
  // After the arguments come the lengths of those that are strings.
  const void* one = reinterpret_cast<const void*>(1);
  auto call = reinterpret_cast<void (*)(Address<kIndex>...)>(function);
  call((kIndex < arguments.size() ? arguments[kIndex].address() : one)...);
}

}  // namespace

Argument::Argument(cudaDataType type, double real, double imaginary) {
  if (realOf(type) == CUDA_R_32F) {
    value_.narrow[0] = real, value_.narrow[1] = imaginary;
  } else {
    value_.wide[0] = real, value_.wide[1] = imaginary;
  }
}

void fitsFortran(std::initializer_list<int64_t> numbers, const std::string& caller) {
  for (int64_t number : numbers)
    if (number != int(number)) refuse(caller + " with a size or a stride beyond 32 bits");
}

double valueAt(const void* element, cudaDataType type) {
  return realOf(type) == CUDA_R_32F ? *(const float*)element : *(const double*)element;
}

Fortran::Fortran(cudaDataType type, std::string routine, const std::string& caller) : type_(type) {
  if (isComplex(type) && routine.compare(0, 2, "or") == 0) routine.replace(0, 2, "un");
  char letter = "sdcz"[(realOf(type) == CUDA_R_64F) + 2 * isComplex(type)];
  function_ = openblasFunction(letter + routine + '_', caller);
}

void Fortran::operator()(const Arguments& arguments) const {
  invoke(function_, arguments, std::make_index_sequence<kMostArguments>());
}

int Fortran::withInfo(Arguments arguments) const {
  int info = 0;
  arguments.push_back(&info);
  (*this)(arguments);
  return info;
}

int Fortran::withWork(const Arguments& arguments) const { return withWork(arguments, {}); }

int Fortran::withWork(const Arguments& arguments, const Workspace& workspace) const {
  struct Array {
    void reserve(int64_t count) {
      length = std::clamp<int64_t>(count, 1, INT_MAX);
      start.reset(new char[size_t(length) * bytes]);
    }
    size_t bytes;
    int length = -1;
    std::unique_ptr<char[]> start{new char[16]()};
  } work = {bytesOf(type_)}, reals = {bytesOf(realOf(type_))}, integers = {sizeof(int)};
  if (workspace.reals >= 0) reals.reserve(workspace.reals);
  auto call = [&] {
    Arguments all = arguments;
    all.insert(all.end(), {work.start.get(), work.length});
    if (workspace.reals >= 0 || workspace.asksReals) all.push_back(reals.start.get());
    if (workspace.asksReals) all.push_back(reals.length);
    if (workspace.asksIntegers) all.insert(all.end(), {integers.start.get(), integers.length});
    return withInfo(all);
  };
  if (int info = call()) return info;
  // A float may have rounded the answer down.
  auto answer = [&](Array& array) { return valueAt(array.start.get(), type_) * (1 + 1e-6) + 1; };
  work.reserve(answer(work));
  if (workspace.asksReals) reals.reserve(answer(reals));
  if (workspace.asksIntegers) integers.reserve(*reinterpret_cast<int*>(integers.start.get()));
  return call();
}

}  // namespace anywarp::library
