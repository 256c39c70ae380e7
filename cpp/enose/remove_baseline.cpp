// Each reading less the mean of its recording's first steps, or over it, or the logarithm of that.
#include <cmath>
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
      : kind_(Kind(settings.option("kind", {"difference", "ratio", "log-ratio"}))),
        steps_(settings.integer("steps", 1)),
        floor_(settings.holds<std::monostate>("floor") ? 0 : settings.positive("floor")) {}

  Joined<> transform(const State&, const Curves& curves) const override {
    curves.require_length(steps_, "a baseline with steps=", steps_);
    const Matrix baselines(curves.size(), curves.sensors());
    const Matrix zeros = Matrix::filled(1, curves.sensors(), 0);
    return curves.map(std::identity(), [&](Index k, ConstView rows, MatrixView out) {
      double* baseline = baselines[k];
      mean_of(rows.row_range(0, steps_), baseline);
      if (kind_ == Kind::difference) return subtract_from_rows(rows, baseline, out);
      if (kind_ == Kind::log_ratio) return log_ratios(k, rows, baseline, out);
      const Index dead = std::find(baseline, baseline + rows.cols, 0) - baseline;
      require(dead == rows.cols, "sensor ", dead, " of recording ", k,
              " has a baseline of 0, so it has no ratio; use kind='difference'");
      simd::rows().standardize_rows(rows, zeros.data, baseline, out);
    });
  }

 private:
  enum class Kind { difference, ratio, log_ratio };

  // A difference of logarithms, since the ratio itself could overflow.
  void log_ratios(Index recording, ConstView rows, double* baseline, MatrixView out) const {
    for (Index t = 0; t < rows.rows; ++t) {
      for (Index s = 0; s < rows.cols; ++s) {
        const double reading = std::max(rows[t][s], floor_);
        require(reading > 0, "a log ratio needs readings above 0, but recording ", recording,
                " has ", rows[t][s], " at step ", t, ", sensor ", s,
                ": set floor to clip such values");
        out[t][s] = std::log(reading);
      }
    }
    for (Index s = 0; s < rows.cols; ++s) baseline[s] = std::log(std::max(baseline[s], floor_));
    subtract_from_rows(out, baseline, out);
  }

  Kind kind_;
  Index steps_;
  double floor_;
};

const bool registered = register_step<RemoveBaseline>("remove_baseline");

}  // namespace
}  // namespace swarmfit
