// The part of `handler` that needs no templates.
#pragma once

#include <sycl/detail/storage.hpp>
#include <sycl/event.hpp>

namespace sycl::detail {

inline constexpr size_t kLocalAlignment = 128;

// What an accessor asks of its command group.
struct Need {
  Storage* storage;
  Use use;
  bool on_host;
  void* expected = nullptr;  // Where a placeholder takes the storage to be.
};

// A kernel's entry, and the object that is its first argument.
struct Call {
  const void* entry;
  const void* object;
  size_t bytes;
};

struct Recording;

class ANYWARP_SYCL_LIBRARY CommandGroup {
 public:
  explicit CommandGroup(Recording& recording) : recording_(recording) {}
  CommandGroup(const CommandGroup&) = delete;

  void depends_on(const event& earlier);
  void depends_on(const std::vector<event>& earlier);
  void memcpy(void* to, const void* from, size_t bytes);
  void memset(void* to, int value, size_t bytes);
  void prefetch(const void* pointer, size_t bytes);
  void mem_advise(const void* pointer, size_t bytes, int advice);
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(const std::vector<event>& earlier);

  // Returns the storage's address for this command.
  void* add_need(const Need& need);
  // Returns the offset in the work-group's memory.
  unsigned reserve_local(size_t count, size_t element_bytes, size_t alignment);

 protected:
  void launch_task(Call call);
  void launch_range(Call call, Axes extent);
  void launch_nd_range(Call call, Axes global, Axes local);
  // Returns the offset of these bytes in each work-group's record.
  unsigned reserve_partial(size_t bytes);
  void add_finish(Call call);
  void copy_region(Region to, Region from, std::shared_ptr<const void> kept = nullptr);
  void update_on_host(Storage* storage);
  void set_host_task(std::function<void()> task);

 private:
  Recording& recording_;
};

}  // namespace sycl::detail
