#include "rnn/recordings.hpp"

#include "base/error.hpp"

namespace swarmfit {

Recordings::Recordings(View<const float> values, std::span<const Index> lengths,
                       std::span<const Index> labels)
    : values_(values), lengths_(lengths), labels_(labels) {
  require(!lengths.empty() && values.cols > 0, "X is empty");
  if (!labels.empty()) require_a_label_each();
  Index total = 0;
  for (const Index length : lengths) {
    require(length > 0 && length <= values.rows - total, "the lengths do not match the values");
    starts_.push_back(std::exchange(total, total + length));
  }
}

void Recordings::require_a_label_each() const {
  require(std::ssize(labels_) == size(), "X and y have inconsistent numbers of samples: ", size(),
          " and ", labels_.size());
}

void Recordings::require_labels_below(Index classes) const {
  require_a_label_each();
  for (const Index label : labels_) {
    require(label >= 0 && label < classes, "y must lie in 0 to ", classes - 1, ", got ", label);
  }
}

void Recordings::sort_by_length(std::span<Index> members) const {
  std::ranges::stable_sort(members, {}, [&](Index i) { return -lengths_[i]; });
}

void Recordings::pack(std::span<const Index> members, Index lanes, Group& group) const {
  const Index sensors = values_.cols, count = std::ssize(members);
  group.members.assign(members.begin(), members.end());
  group.labels.clear();
  group.steps = 0;
  for (const Index member : members) {
    if (!labels_.empty()) group.labels.push_back(labels_[member]);
    group.steps = std::max(group.steps, lengths_[member]);
  }
  if (group.x.rows < group.steps || group.x.cols != (sensors + 1) * lanes) {
    group.x = Array<float>(group.steps, (sensors + 1) * lanes);
  }
  // A band of steps at a time, so that the lanes meet in the first-level cache.
  constexpr Index kBand = 16;
  for (Index first = 0; first < group.steps; first += kBand) {
    const Index end = std::min(first + kBand, group.steps);
    fill(group.x.row_range(first, end - first), 0);
    for (Index lane = 0; lane < count; ++lane) {
      const Index padding = group.steps - lengths_[members[lane]];
      for (Index t = std::max(first, padding); t < end; ++t) {
        const float* from = values_[starts_[members[lane]] + t - padding];
        float* to = group.x[t] + lane;
        for (Index s = 0; s < sensors; ++s) to[s * lanes] = from[s];
        to[sensors * lanes] = 1;
      }
    }
  }
}

}  // namespace swarmfit
