// Each reading less the mean of its recording's first steps, or over it, or the logarithm of that.
#include <functional>
#include <numbers>

#include "enose/blocks.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "simd/spectrum.hpp"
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
    const auto& kernels = simd::spectrum();
    copy(rows, out);
    const std::span all(out.data, out.rows * out.cols);
    if (floor_ == 0 && !kernels.all_positive(all.data(), all.size(), kLargestInput)) {
      const Index at = std::ranges::find_if(all, [](double x) { return x <= 0; }) - all.begin();
      throw std::invalid_argument(join("a log ratio needs readings above 0, but recording ",
                                       recording, " has ", all[at], " at step ", at / out.cols,
                                       ", sensor ", at % out.cols,
                                       ": set floor to clip such values"));
    }
    kernels.negative_log10(all.data(), all.size(), floor_, all.data());
    kernels.negative_log10(baseline, out.cols, floor_, baseline);
    const Matrix gains = Matrix::filled(1, out.cols, -std::numbers::ln10);
    simd::rows().rescale_rows(out, baseline, gains.data, out);
  }

  Kind kind_;
  Index steps_;
  double floor_;
};

const bool registered = register_step<RemoveBaseline>("remove_baseline");

}  // namespace
}  // namespace swarmfit
