// Prints each finding once, counts its repeats, and keeps the report file.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace anywarp::cpu::check {

struct Place {
  std::string file;
  unsigned line = 0;
};

// An access, a wait or an allocation. The host has no block and no thread.
struct Party {
  std::string role;
  Place place;
  std::string block = {}, thread = {};
};

struct Finding {
  std::string kind, message;
  Party at;
  std::string kernel = {}, memory = {};
  std::vector<Party> related = {};

  bool isError() const { return kind != "leak" && kind != "lock-step"; }
};

using Tally = std::atomic<uint64_t>;

// Returns the count of all findings that fold into the same one, for the caller to raise.
Tally& submit(Finding finding, bool prints = true);

// Sums up, and returns whether the process should fail on account of what was found.
bool concludeFindings();

std::string counted(uint64_t count, const std::string& noun);

}  // namespace anywarp::cpu::check
