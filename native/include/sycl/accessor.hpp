// Access to a buffer, from a command or from the host.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/view.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace detail {

template <class T, access_mode kMode>
using Accessed = std::conditional_t<kMode == access_mode::read, const T, T>;

template <class T, int kDimensions>
class BufferView : public View<BufferView<T, kDimensions>, T, kDimensions> {
  static constexpr int D = stored(kDimensions);

 public:
  id<D> get_offset() const { return corner_; }

  T* first_element() const { return first_; }
  range<D> whole_range() const { return whole_; }
  T* first_of_buffer() const { return first_ - linear(corner_, whole_); }

  Region region() const {
    Axes box = axes_of(this->extent_), all = axes_of(whole_);
    return {(char*)first_, box.x * sizeof(T), box.y,
            box.z,         all.x * sizeof(T), all.x * all.y * sizeof(T)};
  }

 protected:
  template <class, int>
  friend class BufferView;

  BufferView() = default;
  template <class U>
  BufferView(const BufferView<U, kDimensions>& other)
      : first_(other.first_), whole_(other.whole_), corner_(other.corner_) {
    this->extent_ = other.get_range();
  }
  BufferView(range<D> whole, range<D> extent, id<D> corner) : whole_(whole), corner_(corner) {
    if constexpr (kDimensions == 0) extent = 1;
    require_within(whole, extent, corner);
    this->extent_ = extent;
  }

  void place_at(void* storage, size_t offset) {
    first_ = reinterpret_cast<T*>(static_cast<char*>(storage) + offset) + linear(corner_, whole_);
  }

  Use use_for(access_mode mode, const property_list& given) const {
    bool discards = given.has_property<property::no_init>() || mode == access_mode::discard_write ||
                    mode == access_mode::discard_read_write;
    if (discards && mode == access_mode::read)
      fail(errc::invalid, "an accessor that only reads cannot have no_init");
    return {mode != access_mode::read, discards, this->byte_size()};
  }

 private:
  T* first_ = nullptr;
  range<D> whole_;
  id<D> corner_;
};

// The tag among a constructor's arguments, or `Otherwise`.
template <class Otherwise, class... Arguments>
struct TagAmong : Otherwise {};
template <class Otherwise, class First, class... Rest>
struct TagAmong<Otherwise, First, Rest...> : TagAmong<Otherwise, Rest...> {};
template <access_mode kMode, target kTarget>
struct Tag {
  static constexpr access_mode mode = kMode;
  static constexpr target place = kTarget;
};
template <class Otherwise, access_mode kMode, target kTarget, class... Rest>
struct TagAmong<Otherwise, mode_target_tag_t<kMode, kTarget>, Rest...> : Tag<kMode, kTarget> {};

template <class T, class... Arguments>
using TagFor =
    TagAmong<Tag<std::is_const_v<T> ? access_mode::read : access_mode::read_write, target::device>,
             std::decay_t<Arguments>...>;

}  // namespace detail

// After the buffer, and a handler if `GROUP` names one: a range, an offset, a tag and properties,
// each of which may be left out.
#define ANYWARP_SYCL_CONSTRUCTOR(Self, parameters, extent, corner, group)                    \
  template <class U, class Allocator, detail::Require<std::is_same_v<const U, const T>> = 0> \
  Self(buffer<U, detail::stored(D), Allocator>& from,                                        \
       ANYWARP_SYCL_LIST parameters const property_list& given = {})                         \
      : Self(from.stretch(), from.get_range(), extent, corner, group, given) {}              \
  template <class U, class Allocator, target kTagged,                                        \
            detail::Require<std::is_same_v<const U, const T>> = 0>                           \
  Self(buffer<U, detail::stored(D), Allocator>& from,                                        \
       ANYWARP_SYCL_LIST parameters mode_target_tag_t<kMode, kTagged>,                       \
       const property_list& given = {})                                                      \
      : Self(from.stretch(), from.get_range(), extent, corner, group, given) {}
#define ANYWARP_SYCL_LIST(...) __VA_ARGS__
#define ANYWARP_SYCL_CONSTRUCTORS(Self, group, ...)                                     \
  ANYWARP_SYCL_CONSTRUCTOR(Self, (__VA_ARGS__), from.get_range(), Place(), group)       \
  ANYWARP_SYCL_CONSTRUCTOR(Self, (__VA_ARGS__ Extent extent, ), extent, Place(), group) \
  ANYWARP_SYCL_CONSTRUCTOR(Self, (__VA_ARGS__ Extent extent, Place corner, ), extent, corner, group)

template <class T, int D, access_mode kMode, target kTarget, access::placeholder>
class accessor : public detail::BufferView<detail::Accessed<T, kMode>, D> {
  static_assert(kMode != access_mode::atomic, "use atomic_ref in place of access_mode::atomic");
  using Element = detail::Accessed<T, kMode>;
  using Base = detail::BufferView<Element, D>;
  using Extent = range<detail::stored(D)>;
  using Place = id<detail::stored(D)>;

 public:
  template <access::decorated kDecorated>
  using accessor_ptr = global_ptr<Element, kDecorated>;

  accessor() = default;
  ANYWARP_SYCL_CONSTRUCTORS(accessor, nullptr, )
  ANYWARP_SYCL_CONSTRUCTORS(accessor, &group, handler& group, )
  template <class U, access_mode kOther, access::placeholder kAny,
            detail::Require<std::is_convertible_v<detail::Accessed<U, kOther>*, Element*>> = 0>
  accessor(const accessor<U, D, kOther, kTarget, kAny>& other) : Base(other), need_(other.need_) {}
  ANYWARP_SYCL_ASSIGN_ELEMENT(accessor, T, D)

  bool is_placeholder() const { return need_.expected; }
  void swap(accessor& other) { std::swap(*this, other); }
  template <access::decorated kDecorated>
  accessor_ptr<kDecorated> get_multi_ptr() const noexcept {
    return this->first_of_buffer();
  }
  std::conditional_t<kTarget == target::host_task, Element*, global_ptr<Element>> get_pointer()
      const noexcept {
    return this->first_of_buffer();
  }

 private:
  template <class, int, access_mode, target, access::placeholder>
  friend class accessor;
  friend class handler;

  accessor(const detail::Stretch& stretch, Extent whole, Extent extent, Place corner,
           handler* group, const property_list& given)
      : Base(whole, extent, corner),
        need_{stretch.storage.get(), this->use_for(kMode, given), kTarget == target::host_task} {
    if (!group) need_.expected = detail::likely_address(*need_.storage, need_.on_host);
    this->place_at(group ? group->add_need(need_) : need_.expected, stretch.offset);
  }

  detail::Need need_ = {};
};

template <class T, int D, access_mode kMode>
class host_accessor : public detail::BufferView<detail::Accessed<T, kMode>, D> {
  using Element = detail::Accessed<T, kMode>;
  using Base = detail::BufferView<Element, D>;
  using Extent = range<detail::stored(D)>;
  using Place = id<detail::stored(D)>;

 public:
  host_accessor() = default;
  ANYWARP_SYCL_CONSTRUCTORS(host_accessor, nullptr, )
  template <class U, access_mode kOther,
            detail::Require<std::is_convertible_v<detail::Accessed<U, kOther>*, Element*>> = 0>
  host_accessor(const host_accessor<U, D, kOther>& other) : Base(other), loan_(other.loan_) {}
  ANYWARP_SYCL_ASSIGN_ELEMENT(host_accessor, T, D)

  void swap(host_accessor& other) { std::swap(*this, other); }
  Element* get_pointer() const noexcept { return this->first_of_buffer(); }

 private:
  template <class, int, access_mode>
  friend class host_accessor;

  host_accessor(const detail::Stretch& stretch, Extent whole, Extent extent, Place corner,
                std::nullptr_t, const property_list& given)
      : Base(whole, extent, corner),
        loan_(detail::lend_to_host(*stretch.storage, this->use_for(kMode, given))) {
    this->place_at(loan_.get(), stretch.offset);
  }

  std::shared_ptr<void> loan_;
};

#undef ANYWARP_SYCL_CONSTRUCTORS
#undef ANYWARP_SYCL_LIST
#undef ANYWARP_SYCL_CONSTRUCTOR

// SYCL 1.2.1's name for it.
template <class T, int D, access_mode kMode, access::placeholder kAny>
class accessor<T, D, kMode, target::host_buffer, kAny> : public host_accessor<T, D, kMode> {
 public:
  using host_accessor<T, D, kMode>::host_accessor;
};

template <class T, int D, class Allocator, class... Rest>
accessor(buffer<T, D, Allocator>&, Rest&&...)
    -> accessor<T, D, detail::TagFor<T, Rest...>::mode, detail::TagFor<T, Rest...>::place>;
template <class T, int D, class Allocator, class... Rest>
host_accessor(buffer<T, D, Allocator>&, Rest&&...)
    -> host_accessor<T, D, detail::TagFor<T, Rest...>::mode>;

}  // namespace sycl
