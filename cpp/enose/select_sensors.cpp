#include <cmath>
#include <functional>

#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

class SelectSensors : public RecordingWiseStep {
 public:
  explicit SelectSensors(const Settings& settings) {
    for (const double sensor : settings.numbers("sensors")) {
      require(sensor >= 0 && sensor < 0x1p53 && sensor == std::floor(sensor),
              "sensors must be whole numbers from 0 up, got ", sensor);
      sensors_.push_back(sensor);
    }
    require(!sensors_.empty(), "sensors must name at least one sensor");
  }

  Joined<> transform(const State&, const Curves& curves) const override {
    const Index last = std::ranges::max(sensors_);
    require(last < curves.sensors(), "there is no sensor ", last, ": X has ", curves.sensors(),
            ", counted from 0");
    const Joined<> all =
        curves.map(std::identity(), [](Index, ConstView rows, MatrixView out) { copy(rows, out); });
    return {take_columns(all.values, sensors_), all.lengths};
  }

 private:
  std::vector<Index> sensors_;
};

const bool registered = register_step<SelectSensors>("select_sensors");

}  // namespace
}  // namespace swarmfit
