// The platform, its devices, selectors and contexts. The devices are those of ANYWARP_DEVICE.
#pragma once

#include <sycl/info.hpp>
#include <sycl/properties.hpp>

namespace sycl {
namespace detail {

template <class T>
using IfSelector = Require<std::is_invocable_r_v<int, const T&, const device&>>;

struct ContextState;

}  // namespace detail

class ANYWARP_SYCL_LIBRARY device {
 public:
  device();
  template <class Selector, detail::IfSelector<Selector> = 0>
  explicit device(const Selector& selector)
      : device(best(&selector, [](const void* given, const device& each) -> int {
          return (*(const Selector*)given)(each);
        })) {}
  explicit device(int (*selector)(const device&))
      : device([selector](const device& each) { return selector(each); }) {}

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

  bool is_cpu() const { return facts().type == info::device_type::cpu; }
  bool is_gpu() const { return facts().type == info::device_type::gpu; }
  bool is_accelerator() const { return false; }
  bool has(aspect wanted) const;
  platform get_platform() const;
  ANYWARP_SYCL_GET_INFO
  ANYWARP_SYCL_REFERENCE(device, ordinal_);

  // Its number in the CUDA and HIP APIs.
  int ordinal() const { return ordinal_; }
  const detail::DeviceFacts& facts() const;

 private:
  static device best(const void* selector, int (*score)(const void*, const device&));

  int ordinal_ = 0;
};

// The choice between a CPU and a GPU is made when the program is run, so these two only prefer.
inline int default_selector_v(const device&) { return 1; }
inline int cpu_selector_v(const device& each) { return each.is_cpu(); }
inline int gpu_selector_v(const device& each) { return each.is_gpu(); }
inline int accelerator_selector_v(const device&) { return -1; }

class device_selector {
 public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& each) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {

template <int (*kScore)(const device&)>
struct OlderSelector : device_selector {
  int operator()(const device& each) const override { return kScore(each); }
};

struct ANYWARP_SYCL_LIBRARY AspectSelector {
  std::vector<aspect> wanted, denied;
  int operator()(const device& each) const;
};

}  // namespace detail

using default_selector = detail::OlderSelector<default_selector_v>;
using cpu_selector = detail::OlderSelector<cpu_selector_v>;
using gpu_selector = detail::OlderSelector<gpu_selector_v>;
using accelerator_selector = detail::OlderSelector<accelerator_selector_v>;

template <class Selector = detail::AspectSelector>
Selector aspect_selector(const std::vector<aspect>& wanted,
                         const std::vector<aspect>& denied = {}) {
  return {wanted, denied};
}
template <class... More>
detail::AspectSelector aspect_selector(aspect first, More... more) {
  return {{first, more...}, {}};
}
template <aspect... kWanted>
detail::AspectSelector aspect_selector() {
  return {{kWanted...}, {}};
}

class ANYWARP_SYCL_LIBRARY platform {
 public:
  platform() = default;
  template <class Selector, detail::IfSelector<Selector> = 0>
  explicit platform(const Selector& selector) : platform(device(selector).get_platform()) {}

  static std::vector<platform> get_platforms();
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const;
  ANYWARP_SYCL_GET_INFO

  friend bool operator==(const platform&, const platform&) { return true; }
  friend bool operator!=(const platform&, const platform&) { return false; }
};

// All contexts share their devices' memory.
class ANYWARP_SYCL_LIBRARY context {
 public:
  context(const std::vector<device>& devices, async_handler handler, const property_list& = {});
  explicit context(const std::vector<device>& devices, const property_list& = {});
  explicit context(const device& only, async_handler handler, const property_list& = {});
  explicit context(const device& only, const property_list& = {});
  explicit context(const platform& whole, async_handler handler, const property_list& = {});
  explicit context(const platform& whole, const property_list& = {});
  explicit context(async_handler handler, const property_list& = {});
  explicit context(const property_list& = {});

  platform get_platform() const { return {}; }
  std::vector<device> get_devices() const;
  ANYWARP_SYCL_GET_INFO
  ANYWARP_SYCL_REFERENCE(context, state_);

 private:
  friend class queue;
  std::shared_ptr<detail::ContextState> state_;
};

}  // namespace sycl

ANYWARP_SYCL_HASH(device, ordinal_);
ANYWARP_SYCL_HASH(context, state_.get());
template <>
struct std::hash<sycl::platform> {
  size_t operator()(const sycl::platform&) const { return 0; }
};
