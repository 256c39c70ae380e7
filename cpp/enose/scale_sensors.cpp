// Z-scores for each sensor. The robust kind first takes asinh((reading - median) / spread).
#include <cmath>
#include <functional>
#include <numeric>

#include "linalg/selection.hpp"
#include "linalg/statistics.hpp"
#include "simd/curves.hpp"
#include "simd/gather.hpp"
#include "simd/rows.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

constexpr double kLargestScore = 10;
// Turns the median distance from the median into a normal distribution's standard deviation.
constexpr double kNormalSpread = 1.4826;
// Relative differences below this are rounding, such as averaging leaves in a constant channel.
constexpr double kRounding = 1e-12;

// asinh((reading - median) / spread), with a number of each for every sensor.
struct Compression {
  const double* medians = nullptr;
  const double* spreads = nullptr;

  ConstView operator()(ConstView rows, MatrixView out) const {
    simd::rows().standardize_rows(rows, medians, spreads, out);
    simd::curves().arcsinh(out.data, out.rows * out.cols);
    return out;
  }
};

// A row of means and one of standard deviations over all readings, compressed first if it is set.
Matrix sensor_moments(const Curves& curves, Compression compress) {
  const Index sensors = curves.sensors();
  const Matrix means(curves.size(), sensors), squares = Matrix::filled(curves.size(), sensors, 0);
  curves.each([&](Index k, ConstView rows) {
    const Matrix space(compress.medians ? rows.rows : 0, sensors);
    if (compress.medians) rows = compress(rows, space);
    copy(column_means(rows), means.row_range(k, 1));
    simd::rows().sum_offsets(rows, means[k], true, squares[k]);
  });
  // Chan's update joins the recordings, in an order that no thread count changes.
  Matrix moments = Matrix::filled(2, sensors, 0);
  double total = 0;
  for (Index k = 0; const Index length : curves.lengths()) {
    const double before = std::exchange(total, total + length), share = length / total;
    for (Index s = 0; s < sensors; ++s) {
      const double gap = means[k][s] - moments[0][s];
      moments[0][s] += gap * share;
      moments[1][s] += squares[k][s] + gap * gap * before * share;
    }
    ++k;
  }
  for (Index s = 0; s < sensors; ++s) moments[1][s] = std::sqrt(moments[1][s] / total);
  return moments;
}

// All readings, with a row a sensor.
Matrix by_sensor(const Curves& curves) {
  std::vector<Index> ends = curves.lengths();
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Matrix readings(curves.sensors(), ends.back());
  curves.each([&](Index k, ConstView rows) {
    simd::gather().doubles(rows.data, 1, rows.stride,
                           readings.col_range(ends[k] - rows.rows, rows.rows));
  });
  return readings;
}

// Of all but the `skipped` smallest. Never halfway between a reading and an overflow code.
double lower_median(std::span<double> values, Index skipped) {
  return value_at_rank(values, (std::ssize(values) + skipped - 1) / 2);
}

// Overwrites the readings. The spread of a constant sensor is 0.
std::pair<double, double> median_and_spread(std::span<double> readings) {
  const double median = lower_median(readings, 0), rounding = kRounding * std::abs(median);
  Index ties = 0;
  for (double& value : readings) {
    value = std::abs(value - median);
    ties += value <= rounding;
  }
  return {median, ties < std::ssize(readings) ? kNormalSpread * lower_median(readings, ties) : 0};
}

class ScaleSensors : public SeriesStep {
 public:
  explicit ScaleSensors(const Settings& settings)
      : robust_(settings.option("kind", {"robust", "standard"}) == 0) {}

  State learn(const Curves& curves, const Targets&) const override {
    const Index sensors = curves.sensors();
    State state;
    Matrix gain(1, sensors);
    if (robust_) {
      const Matrix readings = by_sensor(curves);
      Matrix medians(1, sensors), spreads(1, sensors);
      parallel_ranges(sensors, rows_per_task(readings.cols), [&](Index first, Index count) {
        for (Index s = first; s < first + count; ++s) {
          const auto [median, spread] = median_and_spread({readings[s], readings[s + 1]});
          medians.data[s] = median;
          spreads.data[s] = spread > 0 ? spread : 1;
          gain.data[s] = spread > 0;
        }
      });
      state.set("median", std::move(medians));
      state.set("spread", std::move(spreads));
    }
    const Matrix moments = sensor_moments(curves, compression(state, sensors));
    for (Index s = 0; s < sensors; ++s) {
      const double mean = moments[0][s], deviation = moments[1][s];
      const bool varies = robust_ ? gain.data[s] != 0 : deviation > kRounding * std::abs(mean);
      gain.data[s] = varies ? 1 / deviation : 0;
    }
    state.set("mean", Matrix::copy_of(moments.row_range(0, 1)));
    state.set("gain", std::move(gain));
    return state;
  }

  Joined<> transform(const State& state, const Curves& curves) const override {
    const Compression compress = compression(state, curves.sensors());
    const double* mean = state.get("mean", 1, curves.sensors()).data;
    const double* gain = state.get("gain", 1, curves.sensors()).data;
    return curves.map(std::identity(), [&](Index, ConstView rows, MatrixView out) {
      simd::rows().rescale_rows(robust_ ? compress(rows, out) : rows, mean, gain, out);
      if (robust_) simd::curves().clip(out.data, out.rows * out.cols, kLargestScore);
    });
  }

 private:
  Compression compression(const State& state, Index sensors) const {
    if (!robust_) return {};
    return {state.get("median", 1, sensors).data, state.get("spread", 1, sensors).data};
  }

  bool robust_;
};

const bool registered = register_step<ScaleSensors>("scale_sensors");

}  // namespace
}  // namespace swarmfit
