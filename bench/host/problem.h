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
  // Counters are integers that the kernel adds to.
  enum Kind { kScalar, kInput, kFloats, kDoubles, kIntegers, kCounters } kind;
  std::vector<char> bytes;
  std::vector<Sample> samples;

  size_t elementBytes() const { return kind == kDoubles ? 8 : 4; }
  bool isOutput() const { return kind != kScalar && kind != kInput; }
};

struct Problem {
  std::string kernel;
  Extent grid, block;
  std::vector<Argument> arguments;
  // About how many vector-unit operations on 32 bits it needs, where those can be the limit.
  double operations = 0;
};

Problem makeProblem(const std::string& kernel, int size);

}  // namespace bench
