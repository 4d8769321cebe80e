#include "devices/cpu/check/reporter.h"

namespace anywarp::cpu::check {
namespace {

std::string spell(uint64_t number, const unsigned (&size)[3]) {
  return "[" + std::to_string(number % size[0]) + "," + std::to_string(number / size[0] % size[1]) +
         "," + std::to_string(number / size[0] / size[1]) + "]";
}

}  // namespace

Party Reporter::party(std::string role, unsigned place, unsigned thread) const {
  return party(std::move(role), place, thread, state_.blockNumber());
}

Party Reporter::party(std::string role, unsigned place, unsigned thread, uint64_t block) const {
  return {std::move(role), table.places[place], spell(block, state_.gridSize),
          spell(thread, state_.blockSize)};
}

}  // namespace anywarp::cpu::check
