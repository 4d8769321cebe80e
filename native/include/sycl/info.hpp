// What `get_info` can be asked. Each descriptor says how to answer from the object asked.
#pragma once

#include <sycl/access.hpp>
#include <sycl/range.hpp>

#include <string>
#include <vector>

namespace sycl {

class context;
class device;
class platform;

enum class backend { anywarp };

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
};

namespace info {
enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class event_command_status { submitted, running, complete };
}  // namespace info

namespace detail {

struct DeviceFacts {
  std::string name, kind;  // The kind is spelt as in ANYWARP_DEVICE.
  info::device_type type;
  std::vector<aspect> aspects;
  size_t compute_units, megahertz, memory_bytes, cache_bytes, local_bytes, group_size;
  Axes group_sizes, group_counts;
  bool is_host_memory;  // The host may use the device's memory in place.
};

}  // namespace detail

// The type comes last, since it may hold commas.
#define ANYWARP_SYCL_INFO(name, answer, ...)              \
  struct name {                                           \
    using return_type = __VA_ARGS__;                      \
    template <class Asked, class Result = return_type>    \
    static Result ask([[maybe_unused]] const Asked& it) { \
      return Result answer;                               \
    }                                                     \
  }

#define ANYWARP_SYCL_GET_INFO                         \
  template <class Descriptor>                         \
  typename Descriptor::return_type get_info() const { \
    return Descriptor::ask(*this);                    \
  }                                                   \
  backend get_backend() const noexcept { return backend::anywarp; }

namespace info {

namespace platform {
ANYWARP_SYCL_INFO(name, ("anywarp"), std::string);
ANYWARP_SYCL_INFO(vendor, ("anywarp"), std::string);
ANYWARP_SYCL_INFO(version, ("SYCL 2020"), std::string);
ANYWARP_SYCL_INFO(profile, ("FULL_PROFILE"), std::string);
ANYWARP_SYCL_INFO(extensions, (), std::vector<std::string>);
}  // namespace platform

namespace context {
ANYWARP_SYCL_INFO(platform, (it.get_platform()), sycl::platform);
ANYWARP_SYCL_INFO(devices, (it.get_devices()), std::vector<sycl::device>);
}  // namespace context

namespace queue {
ANYWARP_SYCL_INFO(context, (it.get_context()), sycl::context);
ANYWARP_SYCL_INFO(device, (it.get_device()), sycl::device);
}  // namespace queue

namespace event {
ANYWARP_SYCL_INFO(command_execution_status, (it.status()), event_command_status);
}

namespace event_profiling {
ANYWARP_SYCL_INFO(command_submit, (it.submitted), std::uint64_t);
ANYWARP_SYCL_INFO(command_start, (it.started), std::uint64_t);
ANYWARP_SYCL_INFO(command_end, (it.ended), std::uint64_t);
}  // namespace event_profiling

namespace device {

using sycl::info::platform::extensions;
using sycl::info::platform::profile;
using sycl::info::platform::vendor;
using sycl::info::platform::version;
ANYWARP_SYCL_INFO(platform, (it.get_platform()), sycl::platform);
ANYWARP_SYCL_INFO(name, (it.facts().name), std::string);
ANYWARP_SYCL_INFO(driver_version, ("anywarp " + it.facts().kind), std::string);
ANYWARP_SYCL_INFO(backend_version, ("13.0"), std::string);
ANYWARP_SYCL_INFO(vendor_id, (0), std::uint32_t);
ANYWARP_SYCL_INFO(device_type, (it.facts().type), info::device_type);
ANYWARP_SYCL_INFO(aspects, (it.facts().aspects), std::vector<aspect>);
ANYWARP_SYCL_INFO(is_available, (true), bool);
ANYWARP_SYCL_INFO(is_endian_little, (true), bool);
ANYWARP_SYCL_INFO(image_support, (false), bool);
ANYWARP_SYCL_INFO(partition_max_sub_devices, (0), std::uint32_t);
ANYWARP_SYCL_INFO(max_clock_frequency, (it.facts().megahertz), std::uint32_t);
ANYWARP_SYCL_INFO(profiling_timer_resolution, (1000), size_t);

ANYWARP_SYCL_INFO(max_compute_units, (it.facts().compute_units), std::uint32_t);
ANYWARP_SYCL_INFO(max_work_item_dimensions, (3), std::uint32_t);
ANYWARP_SYCL_INFO(max_work_group_size, (it.facts().group_size), size_t);
ANYWARP_SYCL_INFO(max_num_sub_groups, (it.facts().group_size / 32), std::uint32_t);
ANYWARP_SYCL_INFO(sub_group_sizes, {32}, std::vector<size_t>);
ANYWARP_SYCL_INFO(max_parameter_size, (4000), size_t);
template <int D = 3>
struct max_work_item_sizes {
  using return_type = range<D>;
  template <class Asked>
  static range<D> ask(const Asked& it) {
    auto [x, y, z] = it.facts().group_sizes;
    return detail::from_axes<range<D>>(x, y, z);
  }
};

ANYWARP_SYCL_INFO(address_bits, (64), std::uint32_t);
ANYWARP_SYCL_INFO(global_mem_size, (it.facts().memory_bytes), std::uint64_t);
ANYWARP_SYCL_INFO(max_mem_alloc_size, (it.facts().memory_bytes), std::uint64_t);
ANYWARP_SYCL_INFO(global_mem_cache_size, (it.facts().cache_bytes), std::uint64_t);
ANYWARP_SYCL_INFO(global_mem_cache_line_size, (it.is_cpu() ? 64 : 128), std::uint32_t);
ANYWARP_SYCL_INFO(global_mem_cache_type, (Result::read_write), info::global_mem_cache_type);
ANYWARP_SYCL_INFO(local_mem_size, (it.facts().local_bytes), std::uint64_t);
ANYWARP_SYCL_INFO(local_mem_type, (it.is_cpu() ? Result::global : Result::local),
                  info::local_mem_type);
ANYWARP_SYCL_INFO(mem_base_addr_align, (1024), std::uint32_t);
ANYWARP_SYCL_INFO(host_unified_memory, (it.facts().is_host_memory), bool);

// Work-items are what gets vectorised, so wider types gain nothing.
#define ANYWARP_SYCL_WIDTHS(type)                                       \
  ANYWARP_SYCL_INFO(preferred_vector_width_##type, (1), std::uint32_t); \
  ANYWARP_SYCL_INFO(native_vector_width_##type, (1), std::uint32_t)
ANYWARP_SYCL_WIDTHS(char);
ANYWARP_SYCL_WIDTHS(short);
ANYWARP_SYCL_WIDTHS(int);
ANYWARP_SYCL_WIDTHS(long);
ANYWARP_SYCL_WIDTHS(half);
ANYWARP_SYCL_WIDTHS(float);
ANYWARP_SYCL_WIDTHS(double);
#undef ANYWARP_SYCL_WIDTHS

ANYWARP_SYCL_INFO(atomic_memory_order_capabilities,
                  ({memory_order::relaxed, memory_order::acquire, memory_order::release,
                    memory_order::acq_rel, memory_order::seq_cst}),
                  std::vector<memory_order>);
ANYWARP_SYCL_INFO(atomic_memory_scope_capabilities,
                  ({memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
                    memory_scope::device}),
                  std::vector<memory_scope>);
using atomic_fence_order_capabilities = atomic_memory_order_capabilities;
using atomic_fence_scope_capabilities = atomic_memory_scope_capabilities;

}  // namespace device
}  // namespace info

#undef ANYWARP_SYCL_INFO

}  // namespace sycl
