// Indices, local memory, atomics and the algorithms of groups.
#include "checks.hpp"

#include <numeric>

using namespace sycl;

size_t sumBelow(size_t count) { return count * (count - 1) / 2; }

template <class Group>
void algorithms(Checks& checks, Group group) {
  int own = group.get_local_linear_id(), size = group.get_local_linear_range();
  CHECK(reduce_over_group(group, own, plus<>()) == int(sumBelow(size)));
  CHECK(reduce_over_group(group, -1.0f - own, -9.0f, maximum<float>()) == -1);
  CHECK(inclusive_scan_over_group(group, long(own), plus<>()) == long(sumBelow(own + 1)));
  CHECK(exclusive_scan_over_group(group, own, 5, plus<>()) == 5 + int(sumBelow(own)));
  CHECK(all(group_broadcast(group, int2(own, 7), size - 1) == int2(size - 1, 7)));
  CHECK(any_of_group(group, own == size - 1) && !all_of_group(group, own > 0));
  CHECK(all_of_group(group, own < size) && none_of_group(group, own, [](int x) { return x < 0; }));
}

void everyWorkItemKnowsItsPlace(queue& queue) {
  // 70 work-items: the last sub-group has 6.
  inGroups(queue, nd_range<3>({4, 15, 7}, {2, 5, 7}), [](Checks& checks, nd_item<3> item) {
    CHECK(item.get_global_range() == range(4, 15, 7) && item.get_group_range() == range(2, 3, 1));
    CHECK(item.get_global_id(1) == item.get_group(1) * 5 + item.get_local_id(1));
    id<3> local = item.get_local_id();
    size_t own = (local[0] * 5 + local[1]) * 7 + local[2];
    sub_group lanes = item.get_sub_group();
    CHECK(item.get_local_linear_id() == own && lanes.get_local_id() == own % 32);
    CHECK(lanes.get_local_range()[0] == (own < 64 ? 32 : 6) && lanes.get_group_range()[0] == 3);
    algorithms(checks, lanes);
    algorithms(checks, item.get_group());
  });
}

void subGroupsExchange(queue& queue) {
  inGroups(queue, nd_range<1>(128, 64), [](Checks& checks, nd_item<1> item) {
    sub_group lanes = item.get_sub_group();
    long lane = lanes.get_local_id(), wide = lane << 40;
    long left = shift_group_left(lanes, wide, 3), right = shift_group_right(lanes, lane);
    CHECK((lane > 28 || left == (lane + 3) << 40) && (lane == 0 || right == lane - 1));
    CHECK(permute_group_by_xor(lanes, char(lane), 5) == (lane ^ 5));
    CHECK(select_from_group(lanes, lane, 31 - lane) == 31 - lane);
    algorithms(checks, item.get_group());

    // Two requests for the same type must not share memory.
    auto& first = *ext::oneapi::group_local_memory_for_overwrite<int[64]>(item.get_group());
    auto& second = *ext::oneapi::group_local_memory<int[64]>(item.get_group());
    size_t own = item.get_local_id(0);
    first[own] = own;
    group_barrier(item.get_group());
    CHECK(first[63 - own] == int(63 - own) && second[own] == 0);
  });
}

void groupsShareARange(queue& queue) {
  constexpr int kCount = 101;
  std::vector<int> values(kCount), inclusive(kCount), exclusive(kCount);
  std::iota(values.begin(), values.end(), 1);
  std::partial_sum(values.begin(), values.end(), inclusive.begin());
  std::exclusive_scan(values.begin(), values.end(), exclusive.begin(), 3);
  int *in = malloc_device<int>(kCount, queue), *out = malloc_device<int>(kCount, queue);
  queue.copy(values.data(), in, kCount).wait();
  inGroups(queue, nd_range<1>(40, 40), [=](Checks& checks, nd_item<1> item) {
    group<1> group = item.get_group();
    CHECK(joint_reduce(group, in, in + kCount, plus<>()) == 5151);
    CHECK(joint_reduce(group, in, in, 9, minimum<>()) == 9);
    CHECK(joint_any_of(group, in, in + kCount, [](int x) { return x == kCount; }));
    joint_exclusive_scan(group, in, in + kCount, out, 3, plus<>());
    joint_inclusive_scan(group, in, in + kCount, in, plus<>());
  });
  EXPECT(fetch(queue, in, kCount) == inclusive && fetch(queue, out, kCount) == exclusive);
  free(in, queue), free(out, queue);
}

void localAccessorsLieApart(queue& queue) {
  buffer<int, 2> result(range(8, 6));
  queue.submit([&](handler& group) {
    local_accessor<char> bytes(3, group);
    local_accessor<int, 2> tile({4, 6}, group);
    local_accessor<int, 0> count(group);
    accessor out(result, group, write_only, no_init);
    group.parallel_for(nd_range<2>({8, 6}, {4, 6}),
                       [=](nd_item<2> item) [[sycl::reqd_sub_group_size(32)]] {
                         id<2> own = item.get_local_id();
                         if (item.get_group().leader()) count = 0, bytes[2] = 100;
                         tile[own] = item.get_global_linear_id();
                         item.barrier(access::fence_space::local_space);
                         atomic_ref<int, memory_order::acq_rel, memory_scope::work_group,
                                    access::address_space::local_space> {
                           count
                         }
                         ++;
                         group_barrier(item.get_group());
                         out[item.get_global_id()] = tile[3 - own[0]][own[1]] + count * bytes[2];
                       });
  });
  host_accessor found(result, read_only);
  EXPECT(found[0][1] == 2400 + 19 && found[7][5] == 2400 + 29);
}

void atomicsCount(queue& queue) {
  struct Totals {
    int sum, bits, swapped;
    unsigned least;
    float real, most;
    int* cursor;
  } start = {0, 0, 0, ~0u, 0, -1, nullptr}, *totals = malloc_device<Totals>(1, queue);
  start.cursor = &totals->sum;
  queue.copy(&start, totals, 1).wait();
  queue.parallel_for(100, [=](int i) {
    Atomic<int>(totals->sum) -= i;
    Atomic<int>(totals->bits) |= 1 << i % 9;
    Atomic<unsigned>(totals->least).fetch_min(i + 5);
    Atomic<float>(totals->real) += 0.5f;
    Atomic<float>(totals->most).fetch_max(i);
    Atomic<int> swapped(totals->swapped);
    for (int seen = swapped; !swapped.compare_exchange_weak(seen, seen + 2);) {
    }
    if (i == 0) Atomic<int*>(totals->cursor) += 2;
  });
  Totals found = fetch(queue, totals, 1)[0];
  EXPECT(found.sum == -4950 && found.bits == 511 && found.least == 5 && found.swapped == 200);
  EXPECT(found.real == 50 && found.most == 99 && found.cursor == &totals->swapped);
  free(totals, queue);
}

int main() {
  queue queue;
  everyWorkItemKnowsItsPlace(queue);
  subGroupsExchange(queue);
  groupsShareARange(queue);
  localAccessorsLieApart(queue);
  atomicsCount(queue);
  return verdict();
}
