// Floyd and Rivest's selection: a sample brackets the answer, and one pass without branches keeps
// what lies between. std::nth_element alone mispredicts about every other comparison.
#include "linalg/selection.hpp"

#include <cmath>
#include <cstdint>

#include "base/matrix.hpp"

namespace swarmfit {
namespace {

constexpr Index kFewestToSample = 256;

double by_partition(std::span<double> values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

// Two values that very likely have the one at `rank` between them.
std::pair<double, double> bracket(std::span<const double> values, Index rank) {
  const Index size = std::ssize(values), count = std::pow(size, 2.0 / 3) / 2;
  const Matrix space(1, count);
  const std::span<double> sample(space.data, count);
  // Steps of the golden ratio fall in with no period that the values may have.
  std::uint64_t turn = 0;
  for (double& value : sample) {
    turn += 0x9e3779b97f4a7c15;
    value = values[static_cast<Index>((turn >> 32) * 0x1p-32 * size)];
  }
  const Index middle = static_cast<double>(rank) / size * count, margin = 1.25 * std::sqrt(count);
  const Index low = std::max<Index>(0, middle - margin),
              high = std::min(count - 1, middle + margin);
  const double least = by_partition(sample, low);
  return {least, by_partition(sample.subspan(low), high - low)};
}

}  // namespace

double value_at_rank(std::span<double> values, Index rank) {
  const Index size = std::ssize(values);
  if (size < kFewestToSample) return by_partition(values, rank);
  const auto [least, most] = bracket(values, rank);
  const Matrix between(1, size);
  Index below = 0, up_to_most = 0;
  for (const double value : values) {
    between.data[up_to_most - below] = value;
    below += value < least;
    up_to_most += value <= most;
  }
  if (rank < below || rank >= up_to_most) return by_partition(values, rank);
  if (least == most) return least;
  const std::span<double> rest(between.data, up_to_most - below);
  // Ties may keep it from shrinking.
  return (2 * std::ssize(rest) < size ? value_at_rank : by_partition)(rest, rank - below);
}

}  // namespace swarmfit
