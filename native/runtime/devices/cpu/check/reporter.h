// Makes the findings of one worker, and counts repeats without building them again.
#pragma once

#include <unordered_map>

#include "devices/cpu/check/table.h"
#include "devices/cpu/kernel_abi.h"

namespace anywarp::cpu::check {

class Reporter {
 public:
  Reporter(const Table& table, const std::string& kernel, const BlockState& state)
      : table(table), kernel_(kernel), state_(state) {}

  // A thread of the running block, or of the one given.
  Party party(std::string role, unsigned place, unsigned thread) const;
  Party party(std::string role, unsigned place, unsigned thread, uint64_t block) const;

  // `complete` gives the finding its message and details. `variety` tells apart the findings of
  // one kind at one site.
  template <class Complete>
  void report(const char* kind, unsigned site, unsigned thread, unsigned variety,
              Complete complete) {
    Tally*& tally = known_[kind][uint64_t(variety) << 32 | site];
    if (!tally) {
      Finding finding = {kind, "", party("", table.sites[site].place, thread), kernel_};
      complete(finding);
      tally = &submit(std::move(finding));
    }
    tally->fetch_add(1, std::memory_order_relaxed);
  }

  const Table& table;

 private:
  const std::string& kernel_;
  const BlockState& state_;
  std::unordered_map<const char*, std::unordered_map<uint64_t, Tally*>> known_;
};

}  // namespace anywarp::cpu::check
