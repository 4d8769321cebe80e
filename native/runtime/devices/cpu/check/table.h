// What the compiler says about a checked kernel. anywarp/targets/cpu/check/table.py writes it.
#pragma once

#include <string>
#include <vector>

#include "devices/cpu/check/findings.h"
#include "devices/cpu/check/shadow.h"

namespace anywarp::cpu::check {

enum class Action : unsigned char {
  Read,
  Write,
  Fill,
  Update,
  Observed,  // Follows a read that may have seen another thread's signal.
  Fence,
  Wait,
  Shuffle,
  Progress,  // The thread is not merely waiting.
  PassedGrid,
  Expose,  // A private object, which pointers of unknown origin may now reach.
  Conceal,
};

struct Site {
  Action action;
  Strength strength;
  bool releases, needsValue;
  unsigned bytes, alignment, place;
  int object;  // The one that the address is derived from, or -1.
};

struct Object {
  enum Kind { Private, Constant, Shared, DynamicShared, Variable } kind;
  size_t bytes;
  size_t position;  // An offset in shared memory, or an index among the program's variables.
  std::string name;

  std::string describe() const;
};

struct Table {
  explicit Table(const std::string& text);

  std::vector<Place> places;
  std::vector<Object> objects;
  std::vector<Site> sites;
};

}  // namespace anywarp::cpu::check
