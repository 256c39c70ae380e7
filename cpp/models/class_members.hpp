#pragma once

#include <numeric>

#include "steps/targets.hpp"

namespace swarmfit {

// The rows, class after class, and in their own order within each.
struct ClassMembers {
  std::vector<Index> rows, starts;

  explicit ClassMembers(const Targets& targets)
      : rows(targets.labels.size()), starts(targets.class_count() + 2, 0) {
    for (const Index label : targets.labels) ++starts[label + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Index i = 0; i < std::ssize(rows); ++i) rows[starts[targets.labels[i] + 1]++] = i;
    starts.pop_back();
  }

  std::span<const Index> operator[](Index c) const {
    return {rows.data() + starts[c], rows.data() + starts[c + 1]};
  }
};

}  // namespace swarmfit
