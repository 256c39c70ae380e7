#include "swarm/swarm.hpp"

#include <cmath>

namespace swarmfit {
namespace {

// By default about as many members as iterations, so that a small budget still has time to
// converge.
Index member_count(const Setup& setup, Index least, Index phases) {
  const Index count = setup.population.value_or(
      std::clamp<Index>(std::lround(std::sqrt(setup.evaluations / phases)), 5, 50));
  require(count >= least, "population must be at least ", least, " for this method, got ", count);
  return count;
}

}  // namespace

Swarm::Swarm(const Setup& setup, Index least_members, Index phases)
    : random_(setup.seed, setup.stream),
      size_(member_count(setup, least_members, phases)),
      dim_(std::ssize(setup.space)),
      limits_(make_rows(2)),
      box_{limits_[0], limits_[1], limits_.cols},
      members_(make_rows(size_)),
      values_(size_, INFINITY),
      batch_(size_) {
  for (Index j = 0; j < dim_; ++j) {
    limits_[0][j] = setup.space[j].search_lo();
    limits_[1][j] = setup.space[j].search_hi();
  }
  for (Index i = 0; i < size_; ++i) scatter(members_[i]);
}

Matrix Swarm::make_rows(Index count) const {
  return Matrix::filled(count, round_up(dim_, simd::kRandomBlock), 0);
}

Rows Swarm::first_rows(ConstView rows, Index count) {
  for (Index i = 0; i < count; ++i) batch_[i] = rows[i];
  return Rows(batch_).first(count);
}

void Swarm::keep_improvements(ConstView trials, std::span<const double> values) {
  moves_.keep_better(trials.row_range(0, std::ssize(values)), values.data(), members_,
                     values_.data());
}

Rows Swarm::ask(Index most, double progress) {
  const Index count = std::min(most, size_);
  return scored_ == 0 ? first_rows(members_, count) : move(count, progress);
}

bool Swarm::tell(std::span<const double> values) {
  const bool first = scored_ == 0;
  scored_ = std::min(size_, scored_ + std::ssize(values));
  if (!first) return learn(values);
  std::ranges::copy(values, values_.begin());
  begin();
  return true;
}

bool Swarm::start_from(std::span<const double> point) {
  std::ranges::copy(point, members_[0]);
  return true;
}

Population Swarm::population() const {
  return {members_.block(0, 0, scored_, dim_), std::span(values_).first(scored_)};
}

void Swarm::exchange(Archive& archive) {
  archive(random_, members_, values_, scored_);
  exchange_own(archive);
}

}  // namespace swarmfit
