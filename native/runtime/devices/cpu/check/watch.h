// Checks the blocks that one worker runs of one launch.
#pragma once

#include <deque>

#include "devices/cpu/check/probes_abi.h"
#include "devices/cpu/check/races.h"
#include "devices/cpu/check/waits.h"

namespace anywarp::cpu::check {

class Watch : public Probes {
 public:
  // The state must be ready for the launch.
  Watch(const Table& table, const std::string& kernel, bool spins, LaunchOrder& launch,
        const BlockState& state);
  ~Watch() { regions::kernelPlace = nullptr; }

  void startBlock();
  void meet(unsigned warp, Lanes group, Lanes mask, Lanes live);
  void passBarrier() { order_.passBarrier(); }

 private:
  // A site, with the region that it last touched.
  struct Probe : Site {
    Region* region;
    Stamp stamp;
  };
  struct Access {
    unsigned site, thread;
    char* address;
    size_t bytes;
    const char* value = nullptr;
    bool isSpan = false;
  };
  struct Exposed {
    char* start;
    size_t bytes;
  };

  static Watch& of(Probes* probes) { return *static_cast<Watch*>(probes); }
  template <bool writes>
  char* checkQuickly(unsigned site, unsigned thread, char* address, size_t bytes,
                     const char* value);
  char* checkRead(unsigned site, unsigned thread, char* address);
  char* checkSpan(Access access);
  char* check(const Access& access);
  void track(const Access& access, Region& region);
  void handle(unsigned site, unsigned thread, char* address);
  void observe(const Probe& probe, unsigned thread, char* address);

  Region* locate(const Access& access);
  char* checkPrivate(const Access& access);
  char* refuse(const Access& access, const Region* near);
  char* refuseStray(const Access& access, ptrdiff_t offset, size_t bytes, const std::string& name);
  char* sink(size_t bytes);
  std::string describe(const Access& access) const;
  void reportRace(const Access& access, const Region& region, const RaceFinder::Outcome& outcome);

  const BlockState& state_;
  Reporter reporter_;
  BlockOrder order_;
  RaceFinder races_;
  Region nowhere_{Region::Code, nullptr, 0};
  std::vector<Probe> probes_;
  std::deque<Region> shared_;
  std::vector<Region*> sharedByObject_;
  std::vector<std::vector<Exposed>> exposed_;
  std::deque<Zeroed> sinks_;
  char* sink_ = nullptr;
  size_t sinkBytes_ = 0;

 public:
  Waits waits;
};

}  // namespace anywarp::cpu::check
