// What a kernel is given and what it must produce, in terms that suit CUDA and OpenCL alike.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

struct Extent {
  unsigned x = 1, y = 1;
};

struct Expected {
  double value, tolerance;
};

struct Sample {
  size_t index;
  Expected expected;
};

struct Argument {
  // Outputs hold 32-bit elements. Counters are integers that the kernel adds to.
  enum Kind { kScalar, kInput, kFloats, kIntegers, kCounters } kind;
  std::vector<char> bytes;
  std::vector<Sample> samples;

  bool isOutput() const { return kind != kScalar && kind != kInput; }
};

struct Problem {
  std::string kernel;
  Extent grid, block;
  std::vector<Argument> arguments;
};

Problem makeProblem(const std::string& kernel, int size);

}  // namespace bench
