#include "steps/series_step.hpp"

namespace swarmfit {

Matrix SeriesStep::transform_packed(ConstView packed) const {
  return for_next_step(transform({}, unpack(packed)));
}

Matrix SeriesStep::transform_split(const Split& split) const {
  const SharedMatrix packed = split.table.values();
  const Curves all = unpack(*packed);
  std::vector<Index> rows(split.train.begin(), split.train.end());
  const State state = learn(all.take(rows), split.train_targets);
  rows.insert(rows.end(), split.test.begin(), split.test.end());
  return for_next_step(transform(state, all.take(rows)));
}

void SeriesStep::apply(const State&, ConstView, MatrixView) const {
  throw std::invalid_argument("this step takes recordings, not a table");
}

Matrix SeriesStep::for_next_step(Joined<> result) const {
  if (!gives_table()) return pack(result);
  require_finite(result.values, "the table made from the recordings");
  return std::move(result.values);
}

}  // namespace swarmfit
