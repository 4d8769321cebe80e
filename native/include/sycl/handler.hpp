// A command group: what a command needs, and the command.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/entries.hpp>

namespace sycl {

class handler : public detail::CommandGroup {
  template <class Accessor>
  using IfAccessor = decltype(&Accessor::region);

 public:
  using CommandGroup::CommandGroup;

  template <class Accessor, class = IfAccessor<Accessor>>
  void require(const Accessor& placeholder) {
    add_need(placeholder.need_);
  }

  template <class Name = detail::Unnamed, class Body>
  void single_task(const Body& body) {
    launch_task(call(detail::task_kernel<Name, Body>, body));
  }

  // `rest` is any number of reductions, and then the function object.
#define ANYWARP_SYCL_OVER_RANGE(D)                          \
  template <class Name = detail::Unnamed, class... Rest>    \
  void parallel_for(range<D> extent, const Rest&... rest) { \
    over<Name>(extent, bind(rest...));                      \
  }
  ANYWARP_SYCL_OVER_RANGE(1)
  ANYWARP_SYCL_OVER_RANGE(2)
  ANYWARP_SYCL_OVER_RANGE(3)
#undef ANYWARP_SYCL_OVER_RANGE

  template <class Name = detail::Unnamed, int D, class... Rest>
  void parallel_for(nd_range<D> space, const Rest&... rest) {
    const auto& work = bind(rest...);
    using Work = std::decay_t<decltype(work)>;
    auto global = detail::axes_of(space.get_global_range());
    auto local = detail::axes_of(space.get_local_range());
    if constexpr (sizeof...(Rest) == 1) {
      launch_nd_range(call(detail::nd_range_kernel<Name, D, Work>, work), global, local);
    } else {
      launch_nd_range(call(detail::nd_range_reduction<Name, D, Work>, work), global, local);
    }
  }

  template <class Task>
  void host_task(Task&& task) {
    set_host_task(
        [kept = std::make_shared<std::decay_t<Task>>(std::forward<Task>(task))] { (*kept)(); });
  }

  template <class T>
  void fill(void* to, const T& pattern, size_t count) {
    auto* bytes = reinterpret_cast<const unsigned char*>(&pattern);
    if (std::equal(bytes + 1, bytes + sizeof(T), bytes))
      return memset(to, *bytes, count * sizeof(T));
    parallel_for(range<1>(count),
                 [to = static_cast<T*>(to), pattern](size_t i) { to[i] = pattern; });
  }
  template <class Accessor, class = IfAccessor<Accessor>>
  void fill(Accessor to, const typename Accessor::value_type& value) {
    require(to);
    parallel_for(to.get_range(), [to, value](auto place) { to[place] = value; });
  }

  template <class T>
  void copy(const T* from, T* to, size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  template <class From, class To, class = IfAccessor<From>, class = IfAccessor<To>>
  void copy(const From& from, const To& to) {
    static_assert(!std::is_const_v<typename To::value_type>, "the destination is read-only");
    require(from), require(to);
    copy_region(to.region(), from.region());
  }
  template <class From, class T, class = IfAccessor<From>>
  void copy(const From& from, T* to, std::shared_ptr<const void> kept = nullptr) {
    require(from);
    copy_region({static_cast<char*>(static_cast<void*>(to)), from.byte_size()}, from.region(),
                kept);
  }
  template <class T, class To, class = IfAccessor<To>>
  void copy(const T* from, const To& to, std::shared_ptr<const void> kept = nullptr) {
    static_assert(!std::is_const_v<typename To::value_type>, "the destination is read-only");
    require(to);
    copy_region(to.region(), {(char*)from, to.byte_size()}, kept);
  }
  template <class From, class T, class = IfAccessor<From>>
  void copy(const From& from, std::shared_ptr<T> to) {
    copy(from, to.get(), to);
  }
  template <class T, class To, class = IfAccessor<To>>
  void copy(std::shared_ptr<T> from, const To& to) {
    copy(from.get(), to, from);
  }

  template <class Accessor, class = IfAccessor<Accessor>>
  void update_host(const Accessor& of) {
    update_on_host(of.need_.storage);
  }

 private:
  template <class Entry, class Object>
  static detail::Call call(Entry* entry, const Object& object) {
    return {reinterpret_cast<const void*>(entry), std::addressof(object), sizeof object};
  }

  template <class Body>
  const Body& bind(const Body& body) {
    return body;
  }
  template <class Reduction, class Next, class... Rest>
  auto bind(Reduction reduction, const Next& next, const Rest&... rest) {
    reduction.offset = reserve_partial(Reduction::kPartialBytes);
    add_finish(call(detail::finish_reduction<Reduction>, reduction));
    const auto& others = bind(next, rest...);
    return detail::Reducing<Reduction, std::decay_t<decltype(others)>>{reduction, others};
  }

  template <class Name, int D, class Body>
  void over(range<D> extent, const Body& body) {
    launch_range(call(detail::range_kernel<Name, D, Body>, body), detail::axes_of(extent));
  }
  template <class Name, int D, class Reduction, class Rest>
  void over(range<D> extent, const detail::Reducing<Reduction, Rest>& work) {
    auto* entry = detail::range_reduction<Name, D, detail::Reducing<Reduction, Rest>>;
    launch_range(call(entry, work), detail::axes_of(extent));
  }
};

}  // namespace sycl
