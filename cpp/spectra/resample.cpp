// Spectra on another grid, by cubic Hermite interpolation. The slope at a point is that of the line
// through its two neighbours (Catmull and Rom), which cannot overshoot far on an uneven grid.
#include <array>
#include <cmath>
#include <functional>

#include "linalg/selection.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// Of a step: a wavelength so near to a measured one is that one, rounded otherwise.
constexpr double kRounding = 0.02;
// A step so many times the median is a band that was not measured.
constexpr double kGap = 10;

// One new column, as a weighted sum of four old ones.
struct Taps {
  std::array<Index, 4> columns;
  std::array<double, 4> weights;
};

// For the point a share t of the way from column i to the next.
Taps taps_between(std::span<const double> axis, Index i, double t) {
  const Index before = std::max<Index>(i - 1, 0), after = std::min(i + 2, std::ssize(axis) - 1);
  const double step = axis[i + 1] - axis[i], rise = t * t * (3 - 2 * t);
  const double leaving = t * (1 - t) * (1 - t) * step / (axis[i + 1] - axis[before]);
  const double arriving = t * t * (t - 1) * step / (axis[after] - axis[i]);
  return {{before, i, i + 1, after}, {-leaving, 1 - rise - arriving, rise + leaving, arriving}};
}

double median_step(std::span<const double> axis) {
  std::vector<double> steps(axis.size() - 1);
  for (Index i = 0; i < std::ssize(steps); ++i) steps[i] = std::abs(axis[i + 1] - axis[i]);
  return value_at_rank(steps, (steps.size() - 1) / 2);
}

std::vector<Taps> taps_for(std::span<const double> axis, std::span<const double> new_axis) {
  require(axis.size() > 1, "cannot resample ", axis.size(), " feature(s): at least 2 are needed");
  require(!new_axis.empty(), "new_axis is empty");
  const bool rising = axis.front() < axis.back();
  const auto precedes = [&](double a, double b) { return rising ? a < b : a > b; };
  require(std::ranges::adjacent_find(axis, std::not_fn(precedes)) == axis.end(),
          "axis must be ascending or descending, with no wavelength twice");
  const double usual = median_step(axis);
  std::vector<Taps> taps;
  for (const double wanted : new_axis) {
    const Index i =
        std::upper_bound(axis.begin() + 1, axis.end() - 1, wanted, precedes) - axis.begin() - 1;
    const double low = axis[i], high = axis[i + 1], t = (wanted - low) / (high - low);
    require(std::isfinite(t), "the wavelengths are too far apart to resample");
    if (std::min(std::abs(wanted - low), std::abs(wanted - high)) > kRounding * usual) {
      require(t > 0 && t < 1, "the wavelength ", wanted, " lies outside the measured ",
              axis.front(), " to ", axis.back(), ", and nothing is extrapolated");
      require(std::abs(high - low) <= kGap * usual, "the wavelength ", wanted,
              " lies in the gap from ", low, " to ", high, ", where nothing was measured");
    }
    taps.push_back(taps_between(axis, i, std::clamp(t, 0.0, 1.0)));
  }
  return taps;
}

std::vector<double> evenly_spaced(double first, double last, Index count) {
  std::vector<double> points(count, first);
  for (Index i = 1; i < count; ++i) points[i] = std::lerp(first, last, i / (count - 1.0));
  return points;
}

class Resample : public Step {
 public:
  explicit Resample(const Settings& settings) {
    if (!settings.holds<std::monostate>("new_axis")) new_axis_ = settings.numbers("new_axis");
    if (settings.holds<std::monostate>("axis")) return;
    axis_size_ = std::ssize(settings.numbers("axis"));
    taps_ = taps_from(settings.numbers("axis"));
  }

  bool learns() const override { return false; }

  Index output_width(const State&, Index width) const override {
    if (taps_.empty()) return std::ssize(taps_from_positions(width));
    require(axis_size_ == width, "axis has ", axis_size_, " wavelengths, but X has ", width,
            " features");
    return std::ssize(taps_);
  }

  void apply(const State&, ConstView x, MatrixView out) const override {
    const auto by_position = taps_.empty() ? taps_from_positions(x.cols) : std::vector<Taps>();
    const std::vector<Taps>& taps = taps_.empty() ? by_position : taps_;
    for (Index i = 0; i < x.rows; ++i) {
      const double* row = x[i];
      for (Index j = 0; j < out.cols; ++j) {
        const auto& [at, weight] = taps[j];
        out[i][j] = (weight[0] * row[at[0]] + weight[1] * row[at[1]]) +
                    (weight[2] * row[at[2]] + weight[3] * row[at[3]]);
      }
    }
  }

 private:
  std::vector<Taps> taps_from(std::span<const double> axis) const {
    require(!axis.empty(), "axis is empty");
    if (new_axis_) return taps_for(axis, *new_axis_);
    return taps_for(axis, evenly_spaced(axis.front(), axis.back(), std::ssize(axis)));
  }

  std::vector<Taps> taps_from_positions(Index width) const {
    return taps_from(evenly_spaced(0, width - 1, width));
  }

  std::optional<std::vector<double>> new_axis_;
  Index axis_size_ = 0;
  // Empty without an axis: the columns' positions then stand for it.
  std::vector<Taps> taps_;
};

const bool registered = register_step<Resample>("resample");

}  // namespace
}  // namespace swarmfit
