// Unified shared memory: device, pinned and managed memory.
#pragma once

#include <sycl/queue.hpp>

namespace sycl {

namespace usm {
enum class alloc { host, device, shared, unknown };
}

namespace detail {

// Null if there is too little memory.
ANYWARP_SYCL_LIBRARY void* allocate(size_t alignment, size_t count, size_t element_bytes,
                                    const device& on, usm::alloc kind);
ANYWARP_SYCL_LIBRARY void release(void* pointer);

}  // namespace detail

inline void free(void* pointer, const context&) { detail::release(pointer); }
inline void free(void* pointer, const queue&) { detail::release(pointer); }
ANYWARP_SYCL_LIBRARY usm::alloc get_pointer_type(const void* pointer, const context& owner);
ANYWARP_SYCL_LIBRARY device get_pointer_device(const void* pointer, const context& owner);

// With no type, the count is of bytes.
#define ANYWARP_SYCL_ALLOCATORS(suffix, on, kind, ...)                                            \
  template <class T = void>                                                                       \
  T* aligned_alloc##suffix(size_t alignment, size_t count, __VA_ARGS__,                           \
                           const property_list& = {}) {                                           \
    using Element = std::conditional_t<std::is_void_v<T>, char, T>;                               \
    if (alignment < alignof(Element)) alignment = alignof(Element);                               \
    return static_cast<T*>(detail::allocate(alignment, count, sizeof(Element), on, kind));        \
  }                                                                                               \
  template <class T = void>                                                                       \
  T* malloc##suffix(size_t count, __VA_ARGS__, const property_list& = {}) {                       \
    using Element = std::conditional_t<std::is_void_v<T>, char, T>;                               \
    return static_cast<T*>(detail::allocate(alignof(Element), count, sizeof(Element), on, kind)); \
  }
ANYWARP_SYCL_ALLOCATORS(, of.get_device(), kind, const queue& of, usm::alloc kind)
ANYWARP_SYCL_ALLOCATORS(, on, kind, const device& on, const context&, usm::alloc kind)
ANYWARP_SYCL_ALLOCATORS(_device, of.get_device(), usm::alloc::device, const queue& of)
ANYWARP_SYCL_ALLOCATORS(_device, on, usm::alloc::device, const device& on, const context&)
ANYWARP_SYCL_ALLOCATORS(_shared, of.get_device(), usm::alloc::shared, const queue& of)
ANYWARP_SYCL_ALLOCATORS(_shared, on, usm::alloc::shared, const device& on, const context&)
ANYWARP_SYCL_ALLOCATORS(_host, of.get_device(), usm::alloc::host, const queue& of)
ANYWARP_SYCL_ALLOCATORS(_host, of.get_devices()[0], usm::alloc::host, const context& of)
#undef ANYWARP_SYCL_ALLOCATORS

template <class T, usm::alloc kKind, size_t kAlignment = 0>
class usm_allocator {
  static_assert(kKind != usm::alloc::device, "containers cannot use device memory from the host");

 public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U>
  struct rebind {
    using other = usm_allocator<U, kKind, kAlignment>;
  };

  usm_allocator(const context& owner, const device& on, const property_list& = {})
      : context_(owner), device_(on) {}
  usm_allocator(const queue& of, const property_list& = {})
      : usm_allocator(of.get_context(), of.get_device()) {}
  // Declared so that a move copies: a container may go on using the allocator that it gave away.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, kKind, kAlignment>& other)
      : usm_allocator(other.context_, other.device_) {}

  T* allocate(size_t count) {
    T* found = aligned_alloc<T>(kAlignment, count, device_, context_, kKind);
    if (!found && count) detail::fail(errc::memory_allocation, "out of memory");
    return found;
  }
  void deallocate(T* pointer, size_t) { free(pointer, context_); }

  friend bool operator==(const usm_allocator& a, const usm_allocator& b) {
    return a.context_ == b.context_ && a.device_ == b.device_;
  }
  friend bool operator!=(const usm_allocator& a, const usm_allocator& b) { return !(a == b); }

 private:
  template <class, usm::alloc, size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

}  // namespace sycl
