#include "spectra/kennard_stone.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/indices.hpp"
#include "base/pool.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

struct Pair {
  double square = -1;
  Index first = 0, second = 0;

  void keep_farther(const Pair& other) {
    const bool earlier = std::pair(other.first, other.second) < std::pair(first, second);
    if (other.square > square || (other.square == square && earlier)) *this = other;
  }
};

// No two rows are farther apart than the sum of their distances from the mean. So the rows are
// taken from the outside in, and most pairs of real spectra are never measured.
Pair farthest_pair(ConstView x) {
  constexpr Index kTile = 32;
  constexpr double kRoundingMargin = 1 + 1e-9;
  const auto distance = simd::rows().squared_distance;
  const Matrix mean = column_means(x);
  std::vector<double> radii(x.rows);
  for (Index i = 0; i < x.rows; ++i) radii[i] = std::sqrt(distance(x[i], mean.data, x.cols));
  std::vector<Index> order = index_range(x.rows);
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return radii[i]; });

  Pair best{0, 0, 1};
  std::vector<Pair> found;
  for (Index top = 0; top < x.rows; top += kTile) {
    checkpoint();
    const double needed = std::sqrt(best.square) / kRoundingMargin - radii[order[top]];
    const auto within_reach = [&](Index i) { return radii[i] > needed; };
    const Index end = std::ranges::partition_point(order, within_reach) - order.begin();
    if (end <= top) break;
    found.assign(ceil_div(end - top, kTile), best);
    parallel_ranges(end - top, kTile, [&](Index offset, Index count) {
      for (Index b = top + offset; b < top + offset + count; ++b) {
        for (Index a = top; a < std::min(top + kTile, b); ++a) {
          const auto [i, j] = std::minmax(order[a], order[b]);
          found[offset / kTile].keep_farther({distance(x[i], x[j], x.cols), i, j});
        }
      }
    });
    for (const Pair& pair : found) best.keep_farther(pair);
  }
  return best;
}

}  // namespace

std::vector<Index> kennard_stone(ConstView x, Index count) {
  require(count >= 1 && count <= x.rows, "n must be from 1 to the ", x.rows, " rows of X, got ",
          count);
  const Pair ends = farthest_pair(x);
  std::vector<Index> chosen = {ends.first};
  // Each row's squared distance to the nearest chosen row, and which of those that is.
  std::vector<double> squares(x.rows, INFINITY), apart;
  std::vector<Index> nearest(x.rows, 0);
  const auto distance = simd::rows().squared_distance;
  while (std::ssize(chosen) < count) {
    checkpoint();
    const double* newest = x[chosen.back()];
    squares[chosen.back()] = -1;
    apart.clear();
    for (const Index i : chosen) apart.push_back(distance(x[i], newest, x.cols));
    parallel_ranges(x.rows, rows_per_task(x.cols), [&](Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        // By the triangle inequality, the newest is no nearer if it is twice as far from `nearest`.
        if (apart[nearest[i]] > 4.000001 * squares[i]) continue;
        if (const double square = distance(x[i], newest, x.cols); square < squares[i]) {
          squares[i] = square;
          nearest[i] = std::ssize(chosen) - 1;
        }
      }
    });
    chosen.push_back(argmax(squares.data(), x.rows));
  }
  return chosen;
}

}  // namespace swarmfit
