// A command that was submitted.
#pragma once

#include <sycl/exception.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

class Command;

// In nanoseconds.
struct Times {
  std::uint64_t submitted, started, ended;
};

}  // namespace detail

class ANYWARP_SYCL_LIBRARY event {
 public:
  event() = default;
  explicit event(std::shared_ptr<detail::Command> command) : command_(std::move(command)) {}

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event>& events);
  static void wait_and_throw(const std::vector<event>& events);
  // Those that have not been handed to a device yet hold this one up; no others are kept.
  std::vector<event> get_wait_list() const;

  info::event_command_status status() const;
  template <class Descriptor>
  typename Descriptor::return_type get_profiling_info() const {
    constexpr bool kWaits = !std::is_same_v<Descriptor, info::event_profiling::command_submit>;
    return Descriptor::ask(times(kWaits));
  }
  ANYWARP_SYCL_GET_INFO
  ANYWARP_SYCL_REFERENCE(event, command_);

  const std::shared_ptr<detail::Command>& command() const { return command_; }

 private:
  detail::Times times(bool waits) const;

  std::shared_ptr<detail::Command> command_;
};

}  // namespace sycl

ANYWARP_SYCL_HASH(event, command_.get());
