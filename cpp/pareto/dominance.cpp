// Efficient non-dominated sorting with binary search (Zhang, Tian, Cheng and Jin 2015). In
// lexicographic order, a row can be dominated only by those before it.
#include "pareto/dominance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/call.hpp"
#include "base/indices.hpp"

namespace swarmfit {
namespace {

constexpr Index kRowsPerCheckpoint = 4096;

// A front is spread along its first objective, so buckets of that leave little to compare.
RowNumbers in_lexicographic_order(ConstView values, const RowNumbers& rows) {
  const Index count = std::ssize(rows);
  double low = INFINITY, high = -INFINITY;
  for (const Index i : rows) low = std::min(low, values[i][0]), high = std::max(high, values[i][0]);
  const double scale = count / (high - low);
  const auto bucket = [&](Index i) {
    return Index(std::min<double>(count, (values[i][0] - low) * scale));  // NaN gives `count`.
  };
  RowNumbers starts(count + 2), order(count);
  for (const Index i : rows) ++starts[bucket(i)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Index i : rows) order[--starts[bucket(i)]] = i;

  const auto precedes = [&](Index a, Index b) {
    for (Index k = 0; k < values.cols; ++k) {
      if (values[a][k] != values[b][k]) return values[a][k] < values[b][k];
    }
    return a > b;
  };
  for (Index b = 0; b <= count; ++b) {
    if (starts[b + 1] - starts[b] > 1)
      std::sort(order.begin() + starts[b], order.begin() + starts[b + 1], precedes);
  }
  return order;
}

bool dominates(ConstView values, const RowNumbers& front, const double* later) {
  return std::any_of(front.rbegin(), front.rend(), [&](Index row) {
    bool no_worse = true;
    for (Index k = 1; k < values.cols; ++k) no_worse &= values[row][k] <= later[k];
    return no_worse;
  });
}

// With two objectives, a front dominates a later row just if its last member is no worse in the
// second. The search has no branch to mispredict.
std::vector<RowNumbers> fronts_in_plane(ConstView values, const RowNumbers& order, Index most) {
  std::vector<double> lasts = {INFINITY};
  RowNumbers ranks(order.size()), sizes(order.size() + 1);
  for (Index i = 0; i < std::ssize(order); ++i) {
    const double second = values[order[i]][1];
    Index rank = 0, left = std::ssize(lasts);
    for (; left > 8; left -= left / 2) rank += (lasts[rank + left / 2 - 1] <= second) * (left / 2);
    // The last few comparisons need not wait for each other.
    const double* few = &lasts[rank];
    for (Index k = 0; k + 1 < left; ++k) rank += few[k] <= second;
    lasts[rank] = second;
    if (rank + 1 == std::ssize(lasts) && rank < most) lasts.push_back(INFINITY);
    ++sizes[ranks[i] = rank];
  }
  std::vector<RowNumbers> fronts(lasts.size());
  for (Index rank = 0; rank < std::ssize(fronts); ++rank) fronts[rank].reserve(sizes[rank]);
  for (Index i = 0; i < std::ssize(order); ++i) fronts[ranks[i]].push_back(order[i]);
  fronts.pop_back();
  return fronts;
}

}  // namespace

RowNumbers all_rows(ConstView values) { return index_range(values.rows); }

std::vector<RowNumbers> sort_into_fronts(ConstView values, const RowNumbers& rows, Index most) {
  const RowNumbers order = in_lexicographic_order(values, rows);
  if (values.cols == 2) return fronts_in_plane(values, order, most);
  std::vector<RowNumbers> fronts;
  Index seen = 0;
  for (const Index row : order) {
    if (++seen % kRowsPerCheckpoint == 0) checkpoint();
    const auto home = std::ranges::partition_point(
        fronts, [&](const RowNumbers& front) { return dominates(values, front, values[row]); });
    if (home != fronts.end()) {
      home->push_back(row);
    } else if (std::ssize(fronts) < most) {
      fronts.push_back({row});
    }
  }
  return fronts;
}

RowNumbers non_dominated(ConstView values, const RowNumbers& rows) {
  return rows.empty() ? rows : std::move(sort_into_fronts(values, rows, 1)[0]);
}

}  // namespace swarmfit
