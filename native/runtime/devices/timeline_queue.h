// For queues that the runtime itself drains. A Timeline numbers the steps that it is given, and has
// `submitted()`, `completed(ticket)` and `waitUntil(ticket)`.
#pragma once

#include <chrono>

#include "core/device.h"

namespace anywarp {

// Reached when its timeline has completed `ticket` steps.
template <class Timeline>
struct TimelinePoint final : Marker {
  bool reached() override { return timeline->completed(ticket); }
  void wait() override { timeline->waitUntil(ticket); }
  float millisecondsSince(Marker& earlier) override {
    auto elapsed = time - static_cast<TimelinePoint&>(earlier).time;
    return std::chrono::duration<float, std::milli>(elapsed).count();
  }

  void stamp() { time = std::chrono::steady_clock::now(); }

  std::shared_ptr<Timeline> timeline;
  uint64_t ticket;
  std::chrono::steady_clock::time_point time;
};

template <class Timeline>
class TimelineQueue : public Queue {
 public:
  explicit TimelineQueue(std::shared_ptr<Timeline> timeline) : timeline_(std::move(timeline)) {}

  void synchronize() final { timeline_->waitUntil(timeline_->submitted()); }
  bool idle() final { return timeline_->completed(timeline_->submitted()); }

 protected:
  // The caller gives it a ticket.
  std::shared_ptr<TimelinePoint<Timeline>> newPoint() const {
    auto point = std::make_shared<TimelinePoint<Timeline>>();
    point->timeline = timeline_;
    return point;
  }

  const std::shared_ptr<Timeline> timeline_;
};

}  // namespace anywarp
