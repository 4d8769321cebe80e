// The bytes behind a buffer, which the library moves between the host and the devices.
#pragma once

#include <sycl/detail/basics.hpp>

#include <functional>
#include <memory>

namespace sycl::detail {

class Storage;

struct Use {
  bool writes;
  bool discards;  // What is there now, in all of the bytes below.
  size_t bytes;
};

// A box within an array. Sizes are in bytes.
struct Region {
  char* start;
  size_t row_bytes, rows = 1, planes = 1, row_pitch = 0, plane_pitch = 0;
};

// `host` is the program's own memory, or null. `owner` is kept for as long as that is used.
ANYWARP_SYCL_LIBRARY std::shared_ptr<Storage> make_storage(size_t bytes, size_t alignment,
                                                           void* host,
                                                           std::shared_ptr<const void> owner);
// Fills new storage.
ANYWARP_SYCL_LIBRARY void* initial_data(Storage& storage);
// `deliver` is given the bytes when the buffer is destroyed. If it is empty, nobody wants them.
ANYWARP_SYCL_LIBRARY void set_final_data(Storage& storage,
                                         std::function<void(const void*)> deliver);
ANYWARP_SYCL_LIBRARY void set_write_back(Storage& storage, bool is_on);
// Waits until the host may use the bytes. Commands that conflict then wait until the result is
// gone.
ANYWARP_SYCL_LIBRARY std::shared_ptr<void> lend_to_host(Storage& storage, Use use);
// For an accessor that has no command group yet.
ANYWARP_SYCL_LIBRARY void* likely_address(Storage& storage, bool on_host);

}  // namespace sycl::detail
