#include "swarm/run.hpp"

#include <limits>

#include "base/call.hpp"
#include "swarm/distinct.hpp"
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
      outputs_(settings.outputs),
      max_evals_(settings.max_evals),
      max_iter_(settings.max_iter),
      max_time_(settings.max_time),
      target_(settings.target),
      optimizer_(std::move(optimizer)) {
  require(dim() > 0, "bounds must have at least one dimension");
  require(max_evals_.value_or(1) > 0, "max_evals must be positive, got ", max_evals_.value_or(1));
  const Index budget = max_evals_.value_or(kEvaluationsPerDimension * dim());
  encode_starts(settings.start);
  if (!optimizer_) {
    const Setup setup{space_,  settings.population, budget,  settings.seed,
                      starts_, settings.batch,      outputs_};
    optimizer_ = settings.make_method ? settings.make_method(setup, settings.method)
                                      : make_optimizer(settings.method, setup, settings.options);
    optimizer_ = without_repeated_subsets(setup, std::move(optimizer_));
  }
  start_waits_ = starts_.rows > 0 && !optimizer_->takes_starts();
  if (!max_iter_ && !optimizer_->exhaustive()) max_evals_ = budget;
  if (const auto total = optimizer_->total()) {
    exhausted_at_ = *total + start_waits_ * starts_.rows;
    max_evals_ = std::min(*exhausted_at_, max_evals_.value_or(*exhausted_at_));
  }
}

void Run::encode_starts(std::span<const double> given) {
  require(std::ssize(given) % dim() == 0, "x0 must have ", dim(), " values, got ", given.size());
  starts_ = Matrix(std::ssize(given) / dim(), dim());
  for (Index i = 0; i < starts_.rows; ++i) {
    start_rows_.push_back(starts_[i]);
    for (Index j = 0; j < dim(); ++j) {
      const double value = given[i * dim() + j], coordinate = space_[j].encode(value);
      starts_[i][j] = coordinate;
      if (space_[j].decode(coordinate) != value) as_given_[{j, coordinate}] = value;
    }
  }
}

double Run::progress() const {
  const double by_evaluations = max_evals_ ? double(evaluations_) / *max_evals_ : 0;
  const double by_iterations = max_iter_ > 0 ? double(rounds_ - 1) / *max_iter_ : 0;
  return std::clamp(std::max(by_evaluations, by_iterations), 0.0, 1.0);
}

Rows Run::propose() {
  require(evaluations_ != exhausted_at_, "every point has been evaluated");
  const Index left = max_evals_.value_or(0) - evaluations_;
  const Index most = left > 0 ? left : std::numeric_limits<Index>::max();
  if (start_waits_) return Rows(start_rows_).first(std::min(most, starts_.rows));
  return optimizer_->ask(most, progress());
}

void Run::decode(const double* point, double* decoded) const {
  if (plain_) {
    std::copy_n(point, dim(), decoded);
    return;
  }
  for (Index j = 0; j < dim(); ++j) {
    const auto given = as_given_.find({j, point[j]});
    decoded[j] = given != as_given_.end() ? given->second : space_[j].decode(point[j]);
  }
  limit_subsets(space_, point, decoded);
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

bool Run::tell(ConstView values) {
  require(pending_ > 0, "tell() must follow ask()");
  require(values.rows == pending_ && values.cols == outputs_.size(), "values must have shape (",
          pending_, ", ", outputs_.size(), "), got (", values.rows, ", ", values.cols, ")");
  pending_ = 0;
  return accept(decoded_, values);
}

Scores Run::rank(ConstView values) {
  minimised_.resize(values.rows * values.cols);
  const MatrixView rows(minimised_.data(), values.rows, values.cols);
  const double sign = sign_;
  const auto minimise = [sign](double value) {
    return std::abs(value) < INFINITY ? sign * value : INFINITY;
  };
  if (values.cols == 1) {
    std::transform(values.data, values.data + values.rows, rows.data, minimise);
    return {rows, minimised_};
  }
  copy(values, rows);
  keys_.resize(rows.rows);
  for (Index i = 0; i < rows.rows; ++i) {
    std::transform(rows[i], rows[i] + outputs_.objectives, rows[i], minimise);
    keys_[i] = key_of(rows[i][0], outputs_.violation(rows[i]));
  }
  return {rows, keys_};
}

double Run::value_of(double key) const {
  return sign_ * (outputs_.constraints() > 0 ? value_in(key) : key);
}

template <class Points>
bool Run::accept(const Points& points, ConstView values) {
  const Scores scores = rank(values);
  Index best = evaluations_ == 0 ? 0 : -1;
  for (Index i = 0; i < scores.size(); ++i) {
    if (scores.keys[i] < best_key_) {
      best_key_ = scores.keys[i];
      best = i;
    }
  }
  if (best >= 0) {
    best_value_ = values[best][0];
    best_violation_ = outputs_.largest_violation(values[best]);
    best_point_.assign(points[best], points[best] + dim());
  }
  evaluations_ += scores.size();
  within_round_ = std::exchange(start_waits_, false) || !optimizer_->tell(scores);
  if (!within_round_) history_.record(rounds_++, {evaluations_, value_of(best_key_)});
  if (!done()) stop_ = reason_to_stop();
  return !within_round_;
}

Stop Run::reason_to_stop() const {
  if (target_) {
    const double best = sign_ * value_of(best_key_);
    if (best < INFINITY && best <= sign_ * *target_) return Stop::target;
  }
  if (evaluations_ == exhausted_at_) return Stop::exhausted;
  if (max_evals_ && evaluations_ >= *max_evals_) return Stop::max_evals;
  if (max_iter_ && rounds_ > *max_iter_) return Stop::max_iter;
  if (max_time_ && seconds_since(started_) >= *max_time_) return Stop::max_time;
  return Stop::running;
}

void Run::advance(Objective& objective, double pause_after) {
  auto* in_place =
      plain_ && outputs_.size() == 1 ? dynamic_cast<RowObjective*>(&objective) : nullptr;
  if (in_place) in_place->require_dim(dim());
  std::vector<double> values;
  const auto step = [&] {
    if (in_place && pending_ == 0) {
      const Rows rows = propose();
      values.resize(rows.size());
      in_place->evaluate_rows(rows, values);
      return accept(rows, {values.data(), std::ssize(rows), 1});
    }
    const ConstView points = ask();
    values.resize(points.rows * outputs_.size());
    const MatrixView rows(values.data(), points.rows, outputs_.size());
    objective.evaluate(points, rows);
    return tell(rows);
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
  return history_.ending_with({evaluations_, value_of(best_key_)});
}

std::pair<Matrix, std::vector<double>> Run::population() const {
  const auto [points, keys] = pending_ > 0 ? Population{} : optimizer_->population();
  Matrix decoded(points.rows, dim());
  std::vector<double> values(points.rows);
  for (Index i = 0; i < points.rows; ++i) {
    decode(points[i], decoded[i]);
    values[i] = value_of(keys[i]);
  }
  return {std::move(decoded), std::move(values)};
}

void Run::exchange(Archive& archive) {
  require(outputs_.constraints() == 0, "a run with constraints cannot be saved");
  archive(start_waits_, pending_, stop_, evaluations_, rounds_, within_round_, best_point_,
          best_value_, best_key_);
  archive(pending_rows(pending_));
  history_.exchange(archive);
  optimizer_->exchange(archive);
}

}  // namespace swarmfit
