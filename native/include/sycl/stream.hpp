// Text from kernels. A statement becomes one printf, so that work-items do not mix their pieces.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/handler.hpp>

#include <cstdio>

namespace sycl {

class stream;

namespace detail {

struct EndOfLine {};
struct Flush {};

template <char... kLetters>
struct Format {
  static constexpr char kText[] = {kLetters..., 0};
  template <char... kMore>
  using Then = Format<kLetters..., kMore...>;
};

struct NoValues {
  template <class Call, class... Later>
  void pass(Call call, Later... later) const {
    call(later...);
  }
};
template <class Earlier, class T>
struct Values {
  Earlier earlier;
  T last;
  template <class Call, class... Later>
  void pass(Call call, Later... later) const {
    earlier.pass(call, last, later...);
  }
};

// What a statement has written so far. The last of its temporaries prints it.
template <class Text, class Held>
class Pending {
 public:
  Pending(const stream& to, Held held) : to_(to), held_(held) {}
  Pending(const Pending&) = delete;
  ~Pending() { print(); }

  // For a program's own operator<<.
  operator const stream&() && { return print(), to_; }

  template <class T>
  auto put(const T& value) {
    using Plain = std::decay_t<T>;
    if constexpr (std::is_same_v<T, EndOfLine>) {
      return text<'\n'>();
    } else if constexpr (std::is_same_v<T, Flush>) {
      return text<>();
    } else if constexpr (std::is_same_v<Plain, char*> || std::is_same_v<Plain, const char*>) {
      return with<'%', 's'>(static_cast<const char*>(value));
    } else if constexpr (std::is_pointer_v<Plain>) {
      return with<'0', 'x', '%', 'l', 'x'>(reinterpret_cast<unsigned long>(+value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1 && !std::is_same_v<T, bool>) {
      return with<'%', 'c'>(int(value));
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return with<'%', 'l', 'd'>(long(value));
    } else if constexpr (std::is_integral_v<T>) {
      return with<'%', 'l', 'u'>((unsigned long)value);
    } else if constexpr (is_real<T>) {
      return with<'%', 'g'>(double(value));
    } else if constexpr (is_many<T>) {
      return list<0, T::size()>(value);
    } else {
      return text<'{'>().template list<0, T::dimensions>(value).template text<'}'>();
    }
  }

  template <char... kLetters>
  Pending<typename Text::template Then<kLetters...>, Held> text() {
    is_due_ = false;
    return {to_, held_};
  }

  template <size_t kFrom, size_t kEnd, class T>
  auto list(const T& all) {
    if constexpr (kFrom + 1 == kEnd) {
      return put(+all[kFrom]);
    } else {
      return put(+all[kFrom]).template text<',', ' '>().template list<kFrom + 1, kEnd>(all);
    }
  }

 private:
  template <char... kLetters, class T>
  Pending<typename Text::template Then<kLetters...>, Values<Held, T>> with(T value) {
    is_due_ = false;
    return {to_, {held_, value}};
  }

  void print() {
    if (!std::exchange(is_due_, false) || !Text::kText[0]) return;
    held_.pass([](auto... values) { std::printf(Text::kText, values...); });
  }

  const stream& to_;
  Held held_;
  bool is_due_ = true;
};

template <class T>
inline constexpr bool is_printable =
    is_number<ElementOf<T>> || std::is_pointer_v<std::decay_t<T>> || std::is_same_v<T, EndOfLine> ||
    std::is_same_v<T, Flush>;
template <int D>
inline constexpr bool is_printable<id<D>> = true;
template <int D>
inline constexpr bool is_printable<range<D>> = true;
template <int D, bool kWithOffset>
inline constexpr bool is_printable<item<D, kWithOffset>> = true;

template <class Text, class Held, class T, Require<is_printable<T>> = 0>
auto operator<<(Pending<Text, Held>&& so_far, const T& value) {
  return so_far.put(value);
}

}  // namespace detail

inline constexpr detail::EndOfLine endl;
inline constexpr detail::Flush flush;

// Its sizes limit nothing.
class stream {
 public:
  stream(size_t total, size_t each, handler&, const property_list& = {})
      : total_(total), each_(each) {}

  size_t size() const noexcept { return total_; }
  size_t get_work_item_buffer_size() const { return each_; }

  template <class Self, class T,
            detail::Require<std::is_same_v<Self, stream> && detail::is_printable<T>> = 0>
  friend auto operator<<(const Self& to, const T& value) {
    return detail::Pending<detail::Format<>, detail::NoValues>(to, {}).put(value);
  }

 private:
  size_t total_, each_;
};

}  // namespace sycl
