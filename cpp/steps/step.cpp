#include "steps/step.hpp"

#include <cmath>

#include "base/pool.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

std::map<std::string, StepFactory>& factories() {
  static std::map<std::string, StepFactory> factories;
  return factories;
}

Matrix fit_and_apply(const Step& step, const Split& split, std::span<const Index> rows) {
  const SharedMatrix x = split.table.values();
  Matrix copied;
  // After a step that learns, a fold's rows are already together.
  const auto view = [&](std::span<const Index> wanted) -> ConstView {
    const auto jump = [](Index a, Index b) { return b != a + 1; };
    if (std::ranges::adjacent_find(wanted, jump) == wanted.end()) {
      return x->row_range(wanted[0], std::ssize(wanted));
    }
    return copied = take_rows(*x, wanted);
  };
  const State state = step.fit(view(split.train), split.train_targets);
  return apply_step(step, state, view(rows));
}

}  // namespace

void Step::check_rows(ConstView x, Index first_row) const { require_finite(x, "X", first_row); }

Index Step::batch_rows(Index width) const { return std::max<Index>(1, (1 << 14) / width); }

double Step::class_loss(std::span<const double> scores, Index truth) const {
  return squared_error(scores, truth, 0);
}

Matrix Step::probabilities(const State&, ConstView) const {
  throw std::invalid_argument("this step gives no probabilities");
}

Matrix Step::transform_split(const Split& split) const {
  std::vector<Index> rows(split.train.begin(), split.train.end());
  rows.insert(rows.end(), split.test.begin(), split.test.end());
  return fit_and_apply(*this, split, rows);
}

Matrix Step::predict_split(const Split& split) const {
  return fit_and_apply(*this, split, split.test);
}

double squared_error(std::span<const double> scores, Index truth, double other) {
  double sum = 0;
  for (Index c = 0; c < std::ssize(scores); ++c)
    sum += std::pow(scores[c] - (c == truth ? 1 : other), 2);
  return sum;
}

std::optional<std::pair<Index, Index>> find_unusable(ConstView x) {
  if (x.stride == x.cols && simd::rows().all_below(x.data, x.rows * x.cols, kLargestInput))
    return {};
  for (Index i = 0; i < x.rows; ++i) {
    if (simd::rows().all_below(x[i], x.cols, kLargestInput)) continue;
    for (Index j = 0; j < x.cols; ++j) {
      if (!(std::abs(x[i][j]) < kLargestInput)) return std::pair(i, j);
    }
  }
  return {};
}

void require_finite(ConstView x, const char* name, Index first_row) {
  const auto place = find_unusable(x);
  if (!place) return;
  const auto [i, j] = *place;
  const double value = x[i][j];
  const std::string what = std::isnan(value)   ? "NaN"
                           : std::isinf(value) ? "infinity"
                                               : join(value, ", beyond the limit of 1e150,");
  throw std::invalid_argument(
      join(name, " contains ", what, " at row ", first_row + i, ", column ", j));
}

Matrix apply_row_wise(std::span<const Step* const> steps, ConstView x) {
  std::vector<Index> widths;
  for (const Step* step : steps) {
    widths.push_back(step->output_width({}, widths.empty() ? x.cols : widths.back()));
  }
  Matrix out(x.rows, widths.back());
  parallel_ranges(x.rows, steps[0]->Step::batch_rows(x.cols), [&](Index first, Index count) {
    ConstView rows = x.row_range(first, count);
    Matrix held;
    for (std::size_t k = 0; k < steps.size(); ++k) {
      Matrix next = k + 1 < steps.size() ? Matrix(count, widths[k]) : Matrix();
      steps[k]->check_rows(rows, first);
      steps[k]->apply({}, rows, next.data ? next : out.row_range(first, count));
      rows = held = std::move(next);
    }
  });
  return out;
}

bool register_step(const std::string& name, StepFactory factory) {
  return factories().emplace(name, factory).second;
}

std::unique_ptr<Step> make_step(const std::string& name, const Settings& settings) {
  const auto found = factories().find(name);
  require(found != factories().end(), "there is no step named '", name, "'");
  return found->second(settings);
}

}  // namespace swarmfit
