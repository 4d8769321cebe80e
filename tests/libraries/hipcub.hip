// Also uses tuples, iterators and streams that it never includes, as real programs do.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <hipcub/hipcub.hpp>

#include "../language/check.h"

__global__ void largest() {
  using Reduce = hipcub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  hipcub::CountingInputIterator<int> numbers(10);
  int most = Reduce(storage).Reduce(numbers[threadIdx.x], hipcub::Max());
  CHECK(threadIdx.x != 0 || most == 73);
}

int main() {
  largest<<<1, 64>>>();
  auto twos = thrust::make_constant_iterator(2);
  auto sums = thrust::make_tuple(thrust::reduce(thrust::hip::par, twos, twos + 100), 200);
  if (thrust::get<0>(sums) != thrust::get<1>(sums)) std::cout << thrust::get<0>(sums) << "\n";
  return finish();
}
