// Arrays that follow the commands that use them.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/storage.hpp>
#include <sycl/properties.hpp>
#include <sycl/range.hpp>

#include <algorithm>
#include <iterator>

namespace sycl {

class handler;

template <class T>
using buffer_allocator = std::allocator<T>;

template <class T, int D = 1,
          access_mode kMode = std::is_const_v<T> ? access_mode::read : access_mode::read_write,
          target kTarget = target::device, access::placeholder = access::placeholder::false_t>
class accessor;
template <class T, int D = 1,
          access_mode kMode = std::is_const_v<T> ? access_mode::read : access_mode::read_write>
class host_accessor;

namespace detail {

// All of a buffer's storage, or a stretch of it.
struct Stretch {
  std::shared_ptr<Storage> storage;
  size_t offset = 0;
  bool is_sub_buffer = false;
};

template <int D>
void require_within(const range<D>& whole, const range<D>& part, const id<D>& corner) {
  for (int d = 0; d < D; d++)
    if (part[d] > whole[d] || corner[d] > whole[d] - part[d])
      fail(errc::invalid, "the range and offset reach past the end of the buffer");
}

template <class T>
using IfIterator = std::void_t<typename std::iterator_traits<T>::iterator_category>;

}  // namespace detail

template <class T, int D = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer {
  using Plain = std::remove_const_t<T>;
  using Properties = const property_list&;

 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using allocator_type = Allocator;

  buffer(const range<D>& extent, Properties given = {}) : buffer(extent, nullptr, nullptr, given) {}
  buffer(T* host, const range<D>& extent, Properties given = {})
      : buffer(extent, host, nullptr, given) {}
  template <class U = T, detail::Require<!std::is_const_v<U>> = 0>
  buffer(const detail::Exactly<U>* host, const range<D>& extent, Properties given = {})
      : buffer(extent, given) {
    if (host) std::uninitialized_copy_n(host, size(), initial_data());
  }
  buffer(const std::shared_ptr<T>& host, const range<D>& extent, Properties given = {})
      : buffer(extent, host.get(), host, given) {}
  buffer(const std::shared_ptr<T[]>& host, const range<D>& extent, Properties given = {})
      : buffer(extent, host.get(), host, given) {}
  template <
      class Container, int N = D,
      detail::Require<N == 1 && std::is_convertible_v<
                                    decltype(std::data(std::declval<Container&>())), const T*>> = 0>
  buffer(Container& all, Properties given = {})
      : buffer(std::data(all), range<1>(std::size(all)), given) {}
  template <class Iterator, class = detail::IfIterator<Iterator>, int N = D,
            detail::Require<N == 1> = 0>
  buffer(Iterator first, Iterator last, Properties given = {}) : buffer(0, given) {
    const std::vector<std::conditional_t<std::is_same_v<Plain, bool>, char, Plain>> all(first,
                                                                                        last);
    *this = buffer(all.size(), given);
    std::uninitialized_copy(all.begin(), all.end(), initial_data());
  }
  buffer(buffer& whole, const id<D>& corner, const range<D>& extent) : buffer(whole) {
    if (whole.is_sub_buffer()) detail::fail(errc::invalid, "a sub-buffer cannot have sub-buffers");
    detail::require_within(whole.extent_, extent, corner);
    id<D> last = corner + id<D>(extent) - 1;
    size_t start = detail::linear(corner, whole.extent_);
    if (extent.size() && detail::linear(last, whole.extent_) - start + 1 != extent.size())
      detail::fail(errc::invalid, "a sub-buffer must be contiguous");
    stretch_.offset = start * sizeof(T), stretch_.is_sub_buffer = true, extent_ = extent;
  }

  // The storage never comes from the allocator.
  buffer(const range<D>& extent, Allocator, Properties given = {}) : buffer(extent, given) {}
  template <class Source>
  buffer(Source&& host, const range<D>& extent, Allocator, Properties given = {})
      : buffer(host, extent, given) {}

  range<D> get_range() const { return extent_; }
  size_t size() const noexcept { return extent_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }
  bool is_sub_buffer() const { return stretch_.is_sub_buffer; }
  Allocator get_allocator() const { return {}; }
  ANYWARP_SYCL_PROPERTIES(properties_)

  template <access_mode kMode = access_mode::read_write, target kTarget = target::device>
  accessor<T, D, kMode, kTarget> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode kMode = access_mode::read_write, target kTarget = target::device>
  accessor<T, D, kMode, kTarget> get_access(handler& group, range<D> extent, id<D> corner = {}) {
    return {*this, group, extent, corner};
  }
  template <access_mode kMode>
  accessor<T, D, kMode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode kMode>
  accessor<T, D, kMode, target::host_buffer> get_access(range<D> extent, id<D> corner = {}) {
    return {*this, extent, corner};
  }
  template <class... Arguments>
  auto get_access(Arguments&&... arguments) {
    return accessor(*this, arguments...);
  }
  template <class... Arguments>
  auto get_host_access(Arguments&&... arguments) {
    return host_accessor(*this, arguments...);
  }

  void set_write_back(bool is_on = true) { detail::set_write_back(*stretch_.storage, is_on); }
  void set_final_data(std::nullptr_t = nullptr) { detail::set_final_data(*stretch_.storage, {}); }
  template <class Owned>
  void set_final_data(std::weak_ptr<Owned> to) {
    deliver([to](const T* from, size_t count) {
      if (auto alive = to.lock()) std::copy_n(from, count, alive.get());
    });
  }
  template <class Owned>
  void set_final_data(const std::shared_ptr<Owned>& to) {
    set_final_data(std::weak_ptr<Owned>(to));
  }
  template <class Iterator, class = detail::IfIterator<Iterator>>
  void set_final_data(Iterator to) {
    if constexpr (std::is_pointer_v<Iterator>)
      if (!to) return set_final_data();
    deliver([to](const T* from, size_t count) { std::copy_n(from, count, to); });
  }

  template <class U, int N>
  buffer<U, N> reinterpret(range<N> extent) const {
    if (extent.size() * sizeof(U) != byte_size())
      detail::fail(errc::invalid, "a reinterpreted buffer must have as many bytes as the original");
    return {stretch_, extent, properties_};
  }
  template <class U, int N = D>
  buffer<U, N> reinterpret() const {
    if constexpr (N == 1) {
      return reinterpret<U, 1>(byte_size() / sizeof(U));
    } else {
      static_assert(N == D && sizeof(U) == sizeof(T), "the new range must be given");
      return reinterpret<U, N>(extent_);
    }
  }

  friend bool operator==(const buffer& a, const buffer& b) {
    return a.stretch_.storage == b.stretch_.storage && a.stretch_.offset == b.stretch_.offset &&
           a.extent_ == b.extent_;
  }
  friend bool operator!=(const buffer& a, const buffer& b) { return !(a == b); }

  const detail::Stretch& stretch() const { return stretch_; }

 private:
  template <class, int, class>
  friend class buffer;

  buffer(detail::Stretch stretch, range<D> extent, Properties given)
      : stretch_(std::move(stretch)), extent_(extent), properties_(given) {}
  buffer(range<D> extent, T* host, std::shared_ptr<const void> owner, Properties given)
      : buffer({detail::make_storage(checked_bytes(extent), alignof(T), const_cast<Plain*>(host),
                                     std::move(owner))},
               extent, given) {}

  static size_t checked_bytes(range<D> extent) {
    size_t bytes = sizeof(T);
    for (int d = 0; d < D; d++)
      if (__builtin_mul_overflow(bytes, extent[d], &bytes))
        detail::fail(errc::memory_allocation, "the buffer's size overflows");
    return bytes;
  }

  Plain* initial_data() { return static_cast<Plain*>(detail::initial_data(*stretch_.storage)); }

  template <class Deliver>
  void deliver(Deliver to) {
    if (is_sub_buffer())
      detail::fail(errc::feature_not_supported, "a sub-buffer cannot have final data of its own");
    detail::set_final_data(*stretch_.storage, [to, count = size()](const void* from) {
      to(static_cast<const T*>(from), count);
    });
  }

  detail::Stretch stretch_;
  range<D> extent_;
  property_list properties_;
};

template <class T, int D>
buffer(const T*, const range<D>&, const property_list& = {}) -> buffer<T, D>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class Container>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

}  // namespace sycl

template <class T, int D, class Allocator>
struct std::hash<sycl::buffer<T, D, Allocator>> {
  size_t operator()(const sycl::buffer<T, D, Allocator>& of) const {
    return size_t(of.stretch().storage.get()) + of.stretch().offset;
  }
};
