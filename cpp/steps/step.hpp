#pragma once

#include <memory>
#include <optional>
#include <string>

#include "steps/settings.hpp"
#include "steps/state.hpp"
#include "steps/table.hpp"

namespace swarmfit {

struct AnyRows;

// One link of a chain: a transformer, or the model at its end. A Step holds only its settings,
// so threads may share it.
class Step {
 public:
  virtual ~Step() = default;

  // False if each row's output depends on that row alone, so that one pass serves all folds.
  virtual bool learns() const { return true; }
  virtual State fit(ConstView /*x*/, const Targets&) const { return {}; }
  virtual Index output_width(const State&, Index width) const { return width; }
  // Transformed rows; from a model, its predictions, or a score a class of which the largest wins.
  virtual void apply(const State&, ConstView x, MatrixView out) const = 0;
  // The same for a whole table, read in the type and order that it has. False leaves the table to
  // apply(), as for a value that must be refused.
  virtual bool apply_as_stored(const State&, const AnyRows&, MatrixView) const { return false; }
  // Refuses values that apply() cannot take. The rows are numbered from `first_row`.
  virtual void check_rows(ConstView x, Index first_row) const;
  // How many rows one apply() should get.
  virtual Index batch_rows(Index width) const;
  // True if apply()'s `out` may be its x.
  virtual bool works_in_place() const { return false; }

  // Classifiers: a smooth loss for one row's scores. `truth` is -1 for a class it never saw.
  virtual double class_loss(std::span<const double> scores, Index truth) const;
  // Classifiers: class probabilities for the rows of x.
  virtual Matrix probabilities(const State&, ConstView x) const;

  // The next three are fit() and apply() inside a cross-validation. Override them to reuse work
  // through the table; the result must stay the same, to rounding.

  // The training rows and then the test rows, transformed.
  virtual Matrix transform_split(const Split&) const;
  // True if transform_split() keeps what it needs, so that its result is not worth keeping too.
  virtual bool caches_transform() const { return false; }
  virtual Matrix predict_split(const Split&) const;
  // Every row's held-out prediction, in the partition's order. Called only if shares_folds().
  virtual Matrix predict_partition(const Table&, const Partition&) const { return {}; }
  virtual bool shares_folds() const { return false; }
};

// A Step that learns nothing and has no set-up, so that its batches can fit the first-level cache.
class LightStep : public Step {
 public:
  bool learns() const override { return false; }
  Index batch_rows(Index width) const override { return std::max<Index>(1, (1 << 11) / width); }
};

// The squared distance from a score of 1 for the true class and `other` for the rest.
double squared_error(std::span<const double> scores, Index truth, double other);

inline constexpr double kLargestInput = 1e150;

// The row and column of the first NaN, infinity or number too large to square.
std::optional<std::pair<Index, Index>> find_unusable(ConstView x);
// Refuses such a value, and names its place.
void require_finite(ConstView x, const char* name, Index first_row = 0);

// Checks x and applies the step to it, in batches on the pool.
Matrix apply_step(const Step& step, const State& state, ConstView x);

// The same for steps that learn nothing, one after another while each batch is in cache.
Matrix apply_row_wise(std::span<const Step* const> steps, ConstView x);

using StepFactory = std::unique_ptr<Step> (*)(const Settings&);
bool register_step(const std::string& name, StepFactory factory);
std::unique_ptr<Step> make_step(const std::string& name, const Settings& settings);

// In the Step's source: const bool registered = register_step<Kelm, true>("kelm_classifier");
template <class Kind, auto... Arguments>
bool register_step(const std::string& name) {
  return register_step(name, [](const Settings& settings) -> std::unique_ptr<Step> {
    return std::make_unique<Kind>(settings, Arguments...);
  });
}

}  // namespace swarmfit
