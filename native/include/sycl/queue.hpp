// Queues. Each is one stream of its device.
#pragma once

#include <sycl/device.hpp>
#include <sycl/handler.hpp>

namespace sycl {
namespace detail {
class Queue;
}

class ANYWARP_SYCL_LIBRARY queue {
  using Properties = const property_list&;
  using Events = const std::vector<event>&;

 public:
  queue(const context& shared, const device& on, const async_handler& handler, Properties = {});
  queue(const context& shared, const device& on, Properties given = {});
  explicit queue(const device& on, const async_handler& handler, Properties given = {});
  explicit queue(const device& on, Properties given = {});
  explicit queue(const async_handler& handler, Properties given = {});
  explicit queue(Properties given = {});

  template <class Selector, detail::IfSelector<Selector> = 0>
  explicit queue(const Selector& selector, Properties given = {})
      : queue(device(selector), given) {}
  template <class Selector, detail::IfSelector<Selector> = 0>
  explicit queue(const Selector& selector, const async_handler& handler, Properties given = {})
      : queue(device(selector), handler, given) {}
  template <class Selector, detail::IfSelector<Selector> = 0>
  queue(const context& shared, const Selector& selector, Properties given = {})
      : queue(shared, device(selector), given) {}
  template <class Selector, detail::IfSelector<Selector> = 0>
  queue(const context& shared, const Selector& selector, const async_handler& handler,
        Properties given = {})
      : queue(shared, device(selector), handler, given) {}

  context get_context() const;
  device get_device() const;
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  ANYWARP_SYCL_PROPERTIES(properties())
  ANYWARP_SYCL_GET_INFO
  ANYWARP_SYCL_REFERENCE(queue, state_);

  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  template <class Group>
  event submit(Group group) {
    return record(&group, [](void* given, handler& into) { (*static_cast<Group*>(given))(into); });
  }
  template <class Group>
  event submit(Group group, const queue& /*secondary*/) {
    return submit(group);
  }

  // Each shortcut takes no event, one, or several.
#define ANYWARP_SYCL_LIST(...) __VA_ARGS__
#define ANYWARP_SYCL_AFTER(head, name, before, after, ...)                                \
  ANYWARP_SYCL_LIST head event name(                                                      \
      ANYWARP_SYCL_LIST before Events earlier ANYWARP_SYCL_LIST after) {                  \
    return submit([&](handler& group) { group.depends_on(earlier), group.__VA_ARGS__; }); \
  }                                                                                       \
  ANYWARP_SYCL_LIST head event name(                                                      \
      ANYWARP_SYCL_LIST before const event& earlier ANYWARP_SYCL_LIST after) {            \
    return submit([&](handler& group) { group.depends_on(earlier), group.__VA_ARGS__; }); \
  }
#define ANYWARP_SYCL_ON_MEMORY(head, name, parameters, ...)          \
  ANYWARP_SYCL_LIST head event name parameters {                     \
    return submit([&](handler& group) { group.name(__VA_ARGS__); }); \
  }                                                                  \
  ANYWARP_SYCL_AFTER(head, name, (ANYWARP_SYCL_LIST parameters, ), (), name(__VA_ARGS__))
#define ANYWARP_SYCL_PARALLEL_FOR(Space, ...)                                              \
  template <class Name = detail::Unnamed, __VA_ARGS__>                                     \
  event parallel_for(Space space, const Rest&... rest) {                                   \
    return submit([&](handler& group) { group.parallel_for<Name>(space, rest...); });      \
  }                                                                                        \
  ANYWARP_SYCL_AFTER((template <class Name = detail::Unnamed, __VA_ARGS__>), parallel_for, \
                     (Space space, ), (, const Rest&... rest), parallel_for<Name>(space, rest...))

  ANYWARP_SYCL_ON_MEMORY((), memcpy, (void* to, const void* from, size_t bytes), to, from, bytes)
  ANYWARP_SYCL_ON_MEMORY((), memset, (void* to, int value, size_t bytes), to, value, bytes)
  ANYWARP_SYCL_ON_MEMORY((), prefetch, (const void* start, size_t bytes), start, bytes)
  ANYWARP_SYCL_ON_MEMORY((), mem_advise, (const void* start, size_t bytes, int advice), start,
                         bytes, advice)
  ANYWARP_SYCL_ON_MEMORY((template <class T>), copy, (const T* from, T* to, size_t count), from, to,
                         count)
  ANYWARP_SYCL_ON_MEMORY((template <class T>), fill, (void* to, const T& pattern, size_t count), to,
                         pattern, count)

  template <class Name = detail::Unnamed, class Body>
  event single_task(const Body& body) {
    return submit([&](handler& group) { group.single_task<Name>(body); });
  }
  ANYWARP_SYCL_AFTER((template <class Name = detail::Unnamed, class Body>), single_task, (),
                     (, const Body& body), single_task<Name>(body))

  ANYWARP_SYCL_PARALLEL_FOR(range<1>, class... Rest)
  ANYWARP_SYCL_PARALLEL_FOR(range<2>, class... Rest)
  ANYWARP_SYCL_PARALLEL_FOR(range<3>, class... Rest)
  ANYWARP_SYCL_PARALLEL_FOR(nd_range<D>, int D, class... Rest)

#undef ANYWARP_SYCL_PARALLEL_FOR
#undef ANYWARP_SYCL_ON_MEMORY
#undef ANYWARP_SYCL_AFTER
#undef ANYWARP_SYCL_LIST

  // These take placeholder accessors.
  template <class From, class To>
  event copy(const From& from, const To& to) {
    return submit([&](handler& group) { group.copy(from, to); });
  }
  template <class Accessor>
  event fill(const Accessor& to, const typename Accessor::value_type& value) {
    return submit([&](handler& group) { group.fill(to, value); });
  }
  template <class Accessor>
  event update_host(const Accessor& of) {
    return submit([&](handler& group) { group.update_host(of); });
  }

  event ext_oneapi_submit_barrier();
  event ext_oneapi_submit_barrier(Events earlier);

 private:
  event record(void* group, void (*run)(void*, handler&));
  Properties properties() const;

  std::shared_ptr<detail::Queue> state_;
};

}  // namespace sycl

ANYWARP_SYCL_HASH(queue, state_.get());
