#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// Some recordings laid out for the kernels.
struct Group {
  std::vector<Index> members, labels;
  Index steps = 0;
  Array<float> x;
};

// Borrowed recordings, one after another, with a row a time step.
class Recordings {
 public:
  // `labels` may be empty.
  Recordings(View<const float> values, std::span<const Index> lengths,
             std::span<const Index> labels);

  Index size() const { return std::ssize(lengths_); }
  Index sensors() const { return values_.cols; }
  void require_labels_below(Index classes) const;

  // Orders recordings so that those which share a group waste little on padding.
  void sort_by_length(std::span<Index> members) const;
  // Reuses the group's memory where it can. There are at most `lanes` members.
  void pack(std::span<const Index> members, Index lanes, Group& group) const;

 private:
  void require_a_label_each() const;

  View<const float> values_;
  std::span<const Index> lengths_, labels_;
  std::vector<Index> starts_;
};

}  // namespace swarmfit
