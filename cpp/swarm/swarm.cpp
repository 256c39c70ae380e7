#include "swarm/swarm.hpp"

#include <cmath>

#include "swarm/subset.hpp"

namespace swarmfit {
namespace {

Index member_count(const Setup& setup, Index least, Index usual) {
  const Index count = setup.population.value_or(std::max(usual, setup.starts.rows));
  require(count >= least, "population must be at least ", least, " for this method, got ", count);
  require(count >= setup.starts.rows, "population must be at least the ", setup.starts.rows,
          " points of x0, got ", count);
  return count;
}

}  // namespace

Index Swarm::members_for_budget(const Setup& setup, Index phases) {
  return std::clamp<Index>(std::lround(std::sqrt(setup.evaluations / phases)), 5, 50);
}

Swarm::Swarm(const Setup& setup, Index least_members, Index usual_members)
    : random_(setup.seed),
      size_(member_count(setup, least_members, usual_members)),
      dim_(std::ssize(setup.space)),
      limits_(make_rows(2)),
      box_{limits_[0], limits_[1], limits_.cols},
      members_(make_rows(size_)),
      values_(size_, INFINITY),
      batch_(size_),
      level_(setup.outputs) {
  for (Index j = 0; j < dim_; ++j) {
    limits_[0][j] = setup.space[j].search_lo();
    limits_[1][j] = setup.space[j].search_hi();
  }
  for (Index i = 0; i < size_; ++i) scatter(members_[i]);
  copy(setup.starts, members_);
  if (!has_subset(setup.space)) return;
  space_with_bits_ = setup.space;
  for (Index i = 0; i < size_; ++i) snap_subsets(setup.space, members_[i]);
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

void Swarm::shrink_to(Index count) {
  for (; size_ > count; values_.pop_back()) {
    const Index worst = std::ranges::max_element(values_) - values_.begin();
    if (worst == --size_) continue;
    std::copy_n(members_[size_], box_.width, members_[worst]);
    values_[worst] = values_[size_];
  }
  scored_ = std::min(scored_, size_);
}

Rows Swarm::ask(Index most, double progress) {
  const Index count = std::min(most, size_);
  if (scored_ == 0) return first_rows(members_, count);
  if (level_.relaxes()) level_.follow(progress, {values_, other_keys()});
  const Rows moved = move(count, progress);
  if (has_bits()) {
    // The rows are the method's own, so it learns from the bits that are scored.
    for (const double* row : moved) {
      transfer_to_bits(space_with_bits_, const_cast<double*>(row), random_);
    }
  }
  return moved;
}

bool Swarm::tell(const Scores& scores) {
  const std::span<const double> values = level_.keys(scores);
  const bool first = scored_ == 0;
  scored_ = std::min(size_, scored_ + std::ssize(values));
  if (!first) return learn(values);
  std::ranges::copy(values, values_.begin());
  begin();
  return true;
}

Population Swarm::population() const {
  return {members_.block(0, 0, scored_, dim_), std::span(values_).first(scored_)};
}

void Swarm::exchange(Archive& archive) {
  archive(random_, members_, values_, scored_);
  size_ = std::ssize(values_);
  exchange_own(archive);
}

}  // namespace swarmfit
