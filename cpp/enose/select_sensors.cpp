#include <cmath>
#include <numeric>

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
    std::vector<Index> lengths = curves.lengths(), starts(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
    Matrix values(starts.back(), std::ssize(sensors_));
    curves.each([&](Index k, ConstView rows) {
      // A recording is in cache by now, and its rows are too short for an inner loop.
      for (Index j = 0; j < values.cols; ++j) {
        const double* from = rows.data + sensors_[j];
        double* to = values[starts[k]] + j;
#pragma GCC unroll 8
        for (Index t = 0; t < rows.rows; ++t) to[t * values.cols] = from[t * rows.stride];
      }
    });
    return {std::move(values), std::move(lengths)};
  }

 private:
  std::vector<Index> sensors_;
};

const bool registered = register_step<SelectSensors>("select_sensors");

}  // namespace
}  // namespace swarmfit
