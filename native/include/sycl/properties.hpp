// Properties. None carries a value, so a list of them is a set of bits.
#pragma once

#include <sycl/exception.hpp>

namespace sycl {
namespace detail {

enum class PropertyName {
  in_order,
  enable_profiling,
  use_host_ptr,
  no_init,
  initialize_to_identity,
  hint,  // Any that changes nothing here.
};

struct AnyProperty {};
template <PropertyName kName>
struct Property : AnyProperty {
  static constexpr unsigned bit = 1u << int(kName);
};

}  // namespace detail

namespace property {
namespace queue {
struct in_order : detail::Property<detail::PropertyName::in_order> {};
struct enable_profiling : detail::Property<detail::PropertyName::enable_profiling> {};
}  // namespace queue
namespace buffer {
struct use_host_ptr : detail::Property<detail::PropertyName::use_host_ptr> {};
}  // namespace buffer
namespace reduction {
struct initialize_to_identity : detail::Property<detail::PropertyName::initialize_to_identity> {};
}  // namespace reduction
struct no_init : detail::Property<detail::PropertyName::no_init> {};
}  // namespace property

inline constexpr property::no_init no_init;

template <class T>
struct is_property : std::is_base_of<detail::AnyProperty, T> {};
template <class T>
inline constexpr bool is_property_v = is_property<T>::value;

class property_list {
 public:
  template <class... Properties, detail::Require<(is_property_v<Properties> && ...)> = 0>
  constexpr property_list(Properties...) : bits_((Properties::bit | ... | 0)) {}

  template <class Property>
  constexpr bool has_property() const noexcept {
    return bits_ & Property::bit;
  }

 private:
  unsigned bits_;
};

// For a class that keeps its list.
#define ANYWARP_SYCL_PROPERTIES(list)                                            \
  template <class Property>                                                      \
  bool has_property() const noexcept {                                           \
    return list.template has_property<Property>();                               \
  }                                                                              \
  template <class Property>                                                      \
  Property get_property() const {                                                \
    if (!has_property<Property>())                                               \
      detail::fail(errc::invalid, "the object was not made with this property"); \
    return {};                                                                   \
  }

}  // namespace sycl
