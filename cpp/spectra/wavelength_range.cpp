// The columns whose wavelength, or position, lies in a closed interval.
#include <cmath>

#include "steps/step.hpp"

namespace swarmfit {
namespace {

class WavelengthRange : public LightStep {
 public:
  explicit WavelengthRange(const Settings& settings) {
    const auto given = [&](const char* name) { return !settings.holds<std::monostate>(name); };
    const auto end = [&](const char* name) -> double {
      return given("axis") ? settings.number(name) : settings.integer(name, 0);
    };
    const double low = given("low") ? end("low") : -INFINITY;
    const double high = given("high") ? end("high") : INFINITY;
    if (low > high) settings.refuse("high", join("at least low=", low));
    if (!given("axis")) {
      if (given("low")) first_ = low;
      if (given("high")) last_ = high;
      return;
    }
    const std::vector<double>& axis = settings.numbers("axis");
    require(!axis.empty(), "axis is empty");
    require(std::ranges::is_sorted(axis) || std::ranges::is_sorted(axis, std::greater()),
            "axis must be ascending or descending");
    const auto inside = [&](double wavelength) { return low <= wavelength && wavelength <= high; };
    axis_size_ = std::ssize(axis);
    first_ = std::ranges::find_if(axis, inside) - axis.begin();
    last_ = first_ + std::ranges::count_if(axis, inside) - 1;
    require(first_ < axis_size_, "no wavelength lies between low=", low, " and high=", high,
            ": axis runs from ", axis.front(), " to ", axis.back());
  }

  Index output_width(const State&, Index width) const override {
    require(axis_size_ == 0 || axis_size_ == width, "axis has ", axis_size_,
            " wavelengths, but X has ", width, " features");
    require(std::max(first_, last_) < width, "without axis, low and high are column positions, ",
            "but X has ", width, " feature(s) and no column ", std::max(first_, last_));
    return (last_ == kToEnd ? width : last_ + 1) - first_;
  }

  void apply(const State&, ConstView x, MatrixView out) const override {
    copy(x.col_range(first_, out.cols), out);
  }

 private:
  static constexpr Index kToEnd = -1;
  Index axis_size_ = 0;
  Index first_ = 0;
  Index last_ = kToEnd;
};

const bool registered = register_step<WavelengthRange>("wavelength_range");

}  // namespace
}  // namespace swarmfit
