// Efficient non-dominated sorting with binary search (Zhang, Tian, Cheng and Jin 2015). In
// lexicographic order, a row can be dominated only by those before it.
#include "pareto/dominance.hpp"

#include <algorithm>
#include <numeric>

#include "base/call.hpp"

namespace swarmfit {
namespace {

constexpr Index kRowsPerCheckpoint = 4096;

struct Entry {
  double first;
  Index row;
};

std::vector<Entry> in_lexicographic_order(ConstView values, const RowNumbers& rows) {
  std::vector<Entry> entries(rows.size());
  std::ranges::transform(rows, entries.begin(), [&](Index i) { return Entry{values[i][0], i}; });
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (a.first != b.first) return a.first < b.first;
    for (Index k = 1; k < values.cols; ++k) {
      if (values[a.row][k] != values[b.row][k]) return values[a.row][k] < values[b.row][k];
    }
    return a.row > b.row;
  });
  return entries;
}

bool dominates(ConstView values, const RowNumbers& front, const double* later) {
  if (values.cols == 2) return values[front.back()][1] <= later[1];
  return std::any_of(front.rbegin(), front.rend(), [&](Index row) {
    bool no_worse = true;
    for (Index k = 1; k < values.cols; ++k) no_worse &= values[row][k] <= later[k];
    return no_worse;
  });
}

}  // namespace

RowNumbers all_rows(ConstView values) {
  RowNumbers rows(values.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<RowNumbers> sort_into_fronts(ConstView values, const RowNumbers& rows, Index most) {
  std::vector<RowNumbers> fronts;
  Index seen = 0;
  for (const Entry& entry : in_lexicographic_order(values, rows)) {
    if (++seen % kRowsPerCheckpoint == 0) checkpoint();
    const auto home = std::ranges::partition_point(fronts, [&](const RowNumbers& front) {
      return dominates(values, front, values[entry.row]);
    });
    if (home != fronts.end()) {
      home->push_back(entry.row);
    } else if (std::ssize(fronts) < most) {
      fronts.push_back({entry.row});
    }
  }
  return fronts;
}

RowNumbers non_dominated(ConstView values, const RowNumbers& rows) {
  return rows.empty() ? rows : std::move(sort_into_fronts(values, rows, 1)[0]);
}

}  // namespace swarmfit
