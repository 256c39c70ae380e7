#include "swarm/run.hpp"

#include <limits>

#include "base/call.hpp"
#include "swarm/row_objective.hpp"

namespace swarmfit {
namespace {

constexpr Index kEvaluationsPerDimension = 10'000;
constexpr Index kCoordinatesPerCheckpoint = 512;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Run::Run(Space space, const RunSettings& settings, std::unique_ptr<Optimizer> optimizer)
    : space_(std::move(space)),
      plain_(std::ranges::all_of(space_, [](auto& each) { return each.kind == Dimension::plain; })),
      sign_(settings.maximize ? -1 : 1),
      max_evals_(settings.max_evals),
      max_iter_(settings.max_iter),
      max_time_(settings.max_time),
      target_(settings.target),
      optimizer_(std::move(optimizer)),
      start_(settings.start) {
  require(dim() > 0, "bounds must have at least one dimension");
  require(max_evals_.value_or(1) > 0, "max_evals must be positive, got ", max_evals_.value_or(1));
  const Index budget = max_evals_.value_or(kEvaluationsPerDimension * dim());
  if (!optimizer_) {
    const Setup setup{space_, settings.population, budget, settings.seed, settings.stream};
    optimizer_ = make_optimizer(settings.method, setup, settings.options);
  }
  if (!start_.empty()) {
    require(std::ssize(start_) == dim(), "x0 must have ", dim(), " values, got ", start_.size());
    for (Index j = 0; j < dim(); ++j) encoded_start_.push_back(space_[j].encode(start_[j]));
    start_row_ = encoded_start_.data();
    start_waits_ = !optimizer_->start_from(encoded_start_);
  }
  if (const auto total = optimizer_->total()) {
    exhausted_at_ = *total + start_waits_;
    max_evals_ = std::min(*exhausted_at_, max_evals_.value_or(*exhausted_at_));
  } else if (!max_iter_) {
    max_evals_ = budget;
  }
}

double Run::progress() const {
  const double by_evaluations = max_evals_ ? double(evaluations_) / *max_evals_ : 0;
  const double by_iterations = max_iter_ > 0 ? double(rounds_ - 1) / *max_iter_ : 0;
  return std::clamp(std::max(by_evaluations, by_iterations), 0.0, 1.0);
}

Rows Run::propose() {
  if (start_waits_) return {&start_row_, 1};
  require(evaluations_ != exhausted_at_, "every point has been evaluated");
  const Index left = max_evals_.value_or(0) - evaluations_;
  return optimizer_->ask(left > 0 ? left : std::numeric_limits<Index>::max(), progress());
}

void Run::decode(const double* point, double* decoded) const {
  if (plain_) {
    std::copy_n(point, dim(), decoded);
    return;
  }
  for (Index j = 0; j < dim(); ++j) {
    // Encoding and decoding round, and the caller's starting point should be scored as given.
    const bool at_start = start_row_ && point[j] == start_row_[j];
    decoded[j] = at_start ? start_[j] : space_[j].decode(point[j]);
  }
}

MatrixView Run::pending_rows(Index count) {
  if (count > decoded_.rows) decoded_ = Matrix(count, dim());
  return decoded_.row_range(0, count);
}

ConstView Run::ask() {
  if (pending_ == 0) {
    const Rows rows = propose();
    const MatrixView decoded = pending_rows(std::ssize(rows));
    for (Index i = 0; i < decoded.rows; ++i) decode(rows[i], decoded[i]);
    pending_ = decoded.rows;
  }
  return pending_rows(pending_);
}

bool Run::tell(std::span<const double> values) {
  require(pending_ > 0, "tell() must follow ask()");
  require(std::ssize(values) == pending_, "values must have one number for each of the ", pending_,
          " points, got ", values.size());
  pending_ = 0;
  return accept(decoded_, values);
}

template <class Points>
bool Run::accept(const Points& points, std::span<const double> values) {
  ranked_.resize(values.size());
  Index best = evaluations_ == 0 ? 0 : -1;
  for (Index i = 0; i < std::ssize(values); ++i) {
    ranked_[i] = std::isfinite(values[i]) ? sign_ * values[i] : INFINITY;
    if (ranked_[i] < best_ranked_) {
      best_ranked_ = ranked_[i];
      best = i;
    }
  }
  if (best >= 0) {
    best_value_ = values[best];
    best_point_.assign(points[best], points[best] + dim());
  }
  evaluations_ += std::ssize(values);
  within_round_ = std::exchange(start_waits_, false) || !optimizer_->tell(ranked_);
  if (!within_round_) history_.record(rounds_++, {evaluations_, sign_ * best_ranked_});
  if (!done()) stop_ = reason_to_stop();
  return !within_round_;
}

Stop Run::reason_to_stop() const {
  if (target_ && std::isfinite(best_ranked_) && best_ranked_ <= sign_ * *target_) {
    return Stop::target;
  }
  if (evaluations_ == exhausted_at_) return Stop::exhausted;
  if (max_evals_ && evaluations_ >= *max_evals_) return Stop::max_evals;
  if (max_iter_ && rounds_ > *max_iter_) return Stop::max_iter;
  if (max_time_ && seconds_since(started_) >= *max_time_) return Stop::max_time;
  return Stop::running;
}

void Run::advance(Objective& objective, double pause_after) {
  auto* in_place = plain_ ? dynamic_cast<RowObjective*>(&objective) : nullptr;
  if (in_place) in_place->require_dim(dim());
  std::vector<double> values;
  const auto step = [&] {
    if (in_place && pending_ == 0) {
      const Rows rows = propose();
      values.resize(rows.size());
      in_place->evaluate_rows(rows, values);
      return accept(rows, values);
    }
    const ConstView points = ask();
    values.resize(points.rows);
    objective.evaluate(points, values);
    return tell(values);
  };
  const auto resumed = Clock::now();
  Index next_checkpoint = 0;
  while (!done()) {
    const bool ended_iteration = step();
    // Reading the clock after each small batch would show on cheap objectives.
    if (!in_place || (ended_iteration && evaluations_ >= next_checkpoint)) {
      checkpoint();
      next_checkpoint = evaluations_ + kCoordinatesPerCheckpoint / dim();
    }
    if (ended_iteration && pause_after < INFINITY && seconds_since(resumed) >= pause_after) return;
  }
}

std::vector<History::Entry> Run::history() const {
  return history_.ending_with({evaluations_, sign_ * best_ranked_});
}

std::pair<Matrix, std::vector<double>> Run::population() const {
  const auto [points, ranked] = pending_ > 0 ? Population{} : optimizer_->population();
  Matrix decoded(points.rows, dim());
  std::vector<double> values(points.rows);
  for (Index i = 0; i < points.rows; ++i) {
    decode(points[i], decoded[i]);
    values[i] = sign_ * ranked[i];
  }
  return {std::move(decoded), std::move(values)};
}

void Run::exchange(Archive& archive) {
  archive(start_waits_, pending_, stop_, evaluations_, rounds_, within_round_, best_point_,
          best_value_, best_ranked_);
  archive(pending_rows(pending_));
  history_.exchange(archive);
  optimizer_->exchange(archive);
}

}  // namespace swarmfit
