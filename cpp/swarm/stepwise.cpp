#include "swarm/stepwise.hpp"

namespace swarmfit {

Stepwise::Stepwise(const Setup& setup, Index most_points)
    : random_(setup.seed),
      dim_(std::ssize(setup.space)),
      points_(Matrix::filled(most_points, dim_, 0)),
      values_(Matrix::filled(most_points, setup.outputs.size(), 0)),
      keys_(most_points) {
  for (const Dimension& dimension : setup.space) {
    lo_.push_back(dimension.search_lo());
    hi_.push_back(dimension.search_hi());
    width_.push_back(dimension.is_fixed() ? 0 : hi_.back() - lo_.back());
    cell_.push_back(dimension.kind == Dimension::discrete ? 1 / dimension.count() : 0);
  }
  for (Index i = 0; i < most_points; ++i) rows_.push_back(points_[i]);
}

Rows Stepwise::ask(Index most, double) {
  if (scored_ == proposed_) {
    proposed_ = propose();
    scored_ = 0;
  }
  return Rows(rows_).subspan(scored_, std::min(most, proposed_ - scored_));
}

bool Stepwise::tell(const Scores& scores) {
  copy(scores.values, values_.row_range(scored_, scores.size()));
  std::ranges::copy(scores.keys, keys_.begin() + scored_);
  scored_ += scores.size();
  return scored_ == proposed_ &&
         learn({values_.row_range(0, scored_), std::span(keys_).first(scored_)});
}

Population Stepwise::population() const {
  return {points_.row_range(0, scored_), std::span(keys_).first(scored_)};
}

void Stepwise::exchange(Archive& archive) {
  archive(random_, points_, values_, keys_, proposed_, scored_, finished_);
  exchange_own(archive);
}

}  // namespace swarmfit
