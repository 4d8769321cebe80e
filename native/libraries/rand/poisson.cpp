#include <algorithm>
#include <cmath>

#include "rand/generator.h"

namespace anywarp::rand {

PoissonTable::PoissonTable(double mean) : mean(mean) {
  // Less than 2^-32 of the distribution lies further out.
  double reach = 7 * std::sqrt(mean) + 12;
  least = unsigned(std::max(mean - reach, 0.0));
  unsigned most = unsigned(std::min(mean + reach, 4294967295.0));
  std::vector<double> sums = {1};
  double weight = 1;
  // The first weight is 1, so the greatest stays far below overflow.
  for (uint64_t k = least + 1ull; k <= most; k++)
    sums.push_back(sums.back() + (weight *= mean / k));
  for (size_t i = 0; i + 1 < sums.size(); i++)
    bounds.push_back(unsigned(sums[i] / sums.back() * 4294967295.0));
}

}  // namespace anywarp::rand
