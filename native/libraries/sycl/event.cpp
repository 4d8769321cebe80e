#include "sycl/command.h"

namespace sycl {

void event::wait() const {
  if (!command_) return;
  command_->wait();
  command_->queue->throwIfUnhandled();
}

void event::wait_and_throw() const { wait_and_throw({*this}); }

void event::wait(const std::vector<event>& events) {
  for (const event& each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  for (const event& each : events)
    if (each.command_) each.command_->wait();
  for (const event& each : events)
    if (each.command_) each.command_->queue->deliverErrors();
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  for (auto& each : command_ ? command_->blockers() : detail::Commands())
    if (each->queue) events.emplace_back(each);
  return events;
}

info::event_command_status event::status() const {
  return command_ ? command_->status() : info::event_command_status::complete;
}

detail::Times event::times(bool waits) const {
  if (!command_ || !command_->queue->isProfiled)
    detail::fail(errc::invalid, "the event's queue was not made with enable_profiling");
  return command_->times(waits);
}

}  // namespace sycl
