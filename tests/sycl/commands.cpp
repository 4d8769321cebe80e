// Buffers, memory, the order of commands, and the errors that are found at once.
#include "checks.hpp"

#include <atomic>
#include <numeric>
#include <thread>

using namespace sycl;
using Numbers = std::vector<int>;

event scale(queue& queue, buffer<int>& numbers, int factor, int addend = 0) {
  return queue.submit([&](handler& group) {
    accessor each(numbers, group);
    group.parallel_for(numbers.get_range(), [=](id<1> i) { each[i] = each[i] * factor + addend; });
  });
}

Numbers contents(buffer<int> numbers) {
  host_accessor all(numbers, read_only);
  return {all.begin(), all.end()};
}

bool isComplete(const event& command) {
  return command.get_info<info::event::command_execution_status>() ==
         info::event_command_status::complete;
}

void buffersFollowTheirCommands(queue& first, queue& second) {
  Numbers numbers = {1, 2, 3, 4};
  {
    buffer shared(numbers);
    scale(first, shared, 2), scale(second, shared, 1, 1), scale(first, shared, 3);
    shared.get_host_access()[0] = 0;
    buffer<int> tail(shared, 2, 2);
    scale(second, tail, -1);
    second.submit([&](handler& group) {
      accessor each(shared, group, read_write_host_task);
      group.host_task([=] { each[1] += 100; });
    });
    scale(first, shared, 1, 1);
  }
  EXPECT(numbers == Numbers{1, 116, -20, -26});
}

void finalDataGoesWhereItIsAsked(queue& queue) {
  Numbers given = {1, 2}, other(2);
  auto doubled = [&](buffer<int> numbers) { return scale(queue, numbers, 2), numbers; };
  doubled({static_cast<const int*>(given.data()), 2});
  doubled({given.begin(), given.end()});
  doubled({given.data(), 2}).set_write_back(false);
  doubled({given.data(), 2}).set_final_data(nullptr);
  doubled({given.data(), 2}).set_final_data(other.begin());
  EXPECT(given == Numbers{1, 2} && other == Numbers{2, 4});
}

void partsOfBuffersAreCopied(queue& queue) {
  Numbers numbers(12), corner(4);
  std::iota(numbers.begin(), numbers.end(), 0);
  buffer<int, 2> grid(static_cast<const int*>(numbers.data()), {3, 4});
  queue.submit([&](handler& group) {
    group.copy(accessor(grid, group, range(2, 2), id(1, 2), read_only), corner.data());
  });
  // no_init on a part must keep the rest.
  grid.get_host_access()[0][0] = 50;
  queue.submit([&](handler& group) {
    group.fill(accessor(grid, group, range(2, 1), id(1, 1), write_only, no_init), -1);
  });
  accessor column(grid, range(3, 1), id(0, 3), write_only);
  EXPECT(column.is_placeholder());
  queue.copy(numbers.data(), column).wait();
  queue.wait();
  EXPECT(corner == Numbers{6, 7, 10, 11});
  EXPECT(contents(grid.reinterpret<int, 1>()) == Numbers{50, 1, 2, 0, 4, -1, 6, 1, 8, -1, 10, 2});
  host_accessor box(grid, range(2, 2), id(1, 0), read_only);
  EXPECT(Numbers(box.begin(), box.end()) == Numbers{4, -1, 8, -1} && box[1][0] == 8);
}

void aHostAccessorHoldsUpOnlyItsBuffer(queue& queue) {
  Numbers ones = {1};
  buffer<int> held(ones.begin(), ones.end()), other(ones.begin(), ones.end());
  {
    host_accessor open(held);
    event waiting = scale(queue, held, 2);
    scale(queue, other, 5);
    EXPECT(contents(other) == Numbers{5} && !isComplete(waiting));
    open[0] = 21;
  }
  EXPECT(contents(held) == Numbers{42});
}

void hostTasksKeepTheOrder(queue& loose) {
  queue strict(loose.get_device(), property::queue::in_order());
  int *number = malloc_device<int>(1, loose), given = 0, found[2] = {};
  std::atomic<bool> mayGo{false};
  event task = strict.submit([&](handler& group) {
    group.host_task([&] {
      while (!mayGo) std::this_thread::yield();
      given = 6;
    });
  });
  strict.copy(&given, number, 1);
  event changed = strict.single_task([=] { *number *= 7; });
  strict.copy(number, &found[0], 1);
  loose.ext_oneapi_submit_barrier({changed});
  event copied = loose.copy(number, &found[1], 1);
  EXPECT(!isComplete(task) && !isComplete(copied) && strict.is_in_order());
  mayGo = true;
  copied.wait(), strict.wait();
  EXPECT(found[0] == 42 && found[1] == 42 && isComplete(task));
  free(number, loose);
}

void threadsShareAQueue(queue& first, queue& second) {
  Numbers count = {0};
  buffer<int> shared(count.begin(), count.end());
  auto add = [&](queue& to) {
    for (int i = 0; i < 100; i++) scale(to, shared, 1, 1);
  };
  std::thread a(add, std::ref(first)), b(add, std::ref(first)), c(add, std::ref(second));
  a.join(), b.join(), c.join();
  EXPECT(contents(shared) == Numbers{300});
}

void memoryHasItsKind(queue& queue) {
  context owner = queue.get_context();
  char *far = aligned_alloc_device<char>(8192, 9, queue), *pinned = malloc_host<char>(9, queue);
  EXPECT(size_t(far) % 8192 == 0 && get_pointer_device(far + 8, owner) == queue.get_device());
  EXPECT(get_pointer_type(far, owner) == usm::alloc::device);
  EXPECT(get_pointer_type(pinned, owner) == usm::alloc::host);
  EXPECT(get_pointer_type(&owner, owner) == usm::alloc::unknown);
  EXPECT(!malloc_device<int>(SIZE_MAX / 2, queue) && !malloc_device(1ul << 50, queue));
  THROWS(invalid, free(pinned + 1, queue));
  free(far, queue), free(pinned, owner);
  if (!queue.get_device().has(aspect::usm_shared_allocations)) return;
  std::vector<int, usm_allocator<int, usm::alloc::shared>> shared(3, queue);
  queue.memset(shared.data(), 1, 8, queue.prefetch(shared.data(), 12)).wait();
  EXPECT(shared[1] == 0x01010101 && shared[2] == 0);
}

void commandsAreTimed(queue& plain) {
  queue timed(plain.get_device(), property::queue::enable_profiling());
  buffer<int> numbers(1 << 20);
  using namespace info::event_profiling;
  event first = scale(timed, numbers, 0);
  EXPECT(first.get_profiling_info<command_submit>() <= first.get_profiling_info<command_start>());
  EXPECT(first.get_profiling_info<command_start>() < first.get_profiling_info<command_end>());
  THROWS(invalid, scale(plain, numbers, 0).get_profiling_info<command_end>());
}

void mistakesAreThrown(queue& queue) {
  auto launch = [&](nd_range<1> space, size_t localBytes) {
    queue.submit([&](handler& group) {
      local_accessor<char> local(localBytes, group);
      group.parallel_for(space, [](nd_item<1>) {});
    });
  };
  device on = queue.get_device();
  size_t most = on.get_info<info::device::max_work_group_size>();
  launch({0, 8}, 0), launch({most, most}, on.get_info<info::device::local_mem_size>());
  THROWS(nd_range, launch({10, 4}, 0));
  THROWS(nd_range, launch({8, 0}, 0));
  THROWS(nd_range, launch({2 * most, 2 * most}, 0));
  THROWS(nd_range, launch({1ul << 32, 1}, 0));
  THROWS(memory_allocation, launch({8, 8}, 1 << 20));
  THROWS(invalid, queue.submit([](handler& group) {
    group.ext_oneapi_barrier(), group.memset(nullptr, 0, 0);
  }));
  THROWS(invalid, queue.memcpy(nullptr, &most, 8));
  THROWS(runtime, device{accelerator_selector_v});
  THROWS(runtime, device{aspect_selector(aspect::image)});
  buffer<int, 2> grid(range(4, 4));
  THROWS(invalid, host_accessor(grid, range(2, 2), id(3, 0)));
  THROWS(invalid, host_accessor(grid, read_only, no_init));
  THROWS(invalid, buffer<int, 2>(grid, {0, 0}, {2, 2}));
  THROWS(invalid, grid.reinterpret<int, 1>(15));
  queue.wait_and_throw();
}

void lateErrorsReachTheHandler() {
  std::vector<std::string> told;
  event outlivesQueue;
  {
    queue queue(gpu_selector_v, [&](exception_list errors) {
      for (const auto& each : errors) {
        try {
          std::rethrow_exception(each);
        } catch (const std::exception& error) {
          told.push_back(error.what());
        }
      }
    });
    buffer<int> gate(1);
    outlivesQueue = queue.submit(
        [](handler& group) { group.host_task([] { throw std::runtime_error("thrown"); }); });
    queue.wait();
    EXPECT(told.empty());
    queue.throw_asynchronous();
    EXPECT(told == std::vector<std::string>{"thrown"});
    host_accessor open(gate);
    queue.memset(&told, 0, 1, scale(queue, gate, 0));
  }
  EXPECT(told.size() == 2 && told[1].find("cannot set memory") == 0);
}

int main() {
  queue first, second(device::get_devices().back());
  buffersFollowTheirCommands(first, second);
  finalDataGoesWhereItIsAsked(first);
  partsOfBuffersAreCopied(first);
  aHostAccessorHoldsUpOnlyItsBuffer(first);
  hostTasksKeepTheOrder(first);
  threadsShareAQueue(first, second);
  memoryHasItsKind(first);
  commandsAreTimed(first);
  mistakesAreThrown(first);
  lateErrorsReachTheHandler();
  return verdict();
}
