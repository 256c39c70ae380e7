// Putting the sensors on one scale.
#pragma once

#include "enose/curves.hpp"

namespace swarmfit {

// All readings, with a row a sensor.
Matrix by_sensor(const Curves& curves);

// `compression` is empty, or a row of medians and one of spreads. Readings then stand for
// asinh((reading - median) / spread).

// A row of means and one of standard deviations, over all readings.
Matrix sensor_moments(const Curves& curves, ConstView compression);
// (reading - mean) * gain, from a row of each in `scaling`. Compressed scores are limited to ±10.
Joined<> sensor_scores(const Curves& curves, ConstView compression, ConstView scaling);
// (reading - mean) / scale in float32, from a row of each in `scaling`, which may be empty.
Joined<float> as_floats(const Curves& curves, ConstView scaling);

}  // namespace swarmfit
