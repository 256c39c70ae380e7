// Each reading less the mean of its recording's first steps, or divided by it.
#include <functional>

#include "enose/blocks.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

class RemoveBaseline : public RecordingWiseStep {
 public:
  explicit RemoveBaseline(const Settings& settings)
      : kind_(Kind(settings.option("kind", {"difference", "ratio"}))),
        steps_(settings.integer("steps", 1)) {}

  Joined<> transform(const State&, const Curves& curves) const override {
    curves.require_length(steps_, "a baseline with steps=", steps_);
    const Matrix baselines(curves.size(), curves.sensors());
    const Matrix zeros = Matrix::filled(1, curves.sensors(), 0);
    return curves.map(std::identity(), [&](Index k, ConstView rows, MatrixView out) {
      double* baseline = baselines[k];
      mean_of(rows.row_range(0, steps_), baseline);
      if (kind_ == Kind::difference) return subtract_from_rows(rows, baseline, out);
      const Index dead = std::find(baseline, baseline + rows.cols, 0) - baseline;
      require(dead == rows.cols, "sensor ", dead, " of recording ", k,
              " has a baseline of 0, so it has no ratio; use kind='difference'");
      simd::rows().standardize_rows(rows, zeros.data, baseline, out);
    });
  }

 private:
  enum class Kind { difference, ratio };

  Kind kind_;
  Index steps_;
};

const bool registered = register_step<RemoveBaseline>("remove_baseline");

}  // namespace
}  // namespace swarmfit
