// Dilated convolutions of nine taps, three of weight 2 and six of weight -1. They only add, so
// every instruction set gives the same bits.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

inline constexpr int kRocketTaps = 9, kRocketBiases = 8, kMostRocketSensors = 9;

struct Convolution {
  // The taps of weight 2, counted from the middle one.
  int heavy[3];
  Index dilation;
  // Whether outputs that reach past an end are left out, in recordings that have others.
  bool trimmed;
  // The sensors whose sum is convolved.
  int sensor_count;
  Index sensors[kMostRocketSensors];
  float biases[kRocketBiases];
};

// `space` holds kRocketTaps numbers for each step of each recording that is worked on.
struct RocketKernels {
  // How many recordings `shares` takes at once.
  Index lanes;
  // One output a step of a recording, which is 0 beyond its ends.
  void (*convolve)(View<const float> recording, const Convolution&, float* space, float* out);
  // For each convolution and bias, the share of outputs above it. The tile has a row a step, and in
  // it `lanes` readings for each sensor, 0 past a recording's length. Lane i goes to out[i], if
  // set.
  void (*shares)(View<const float> tile, const float* lengths, const Convolution*, Index count,
                 float* space, double* const* out);
};

SWARMFIT_KERNEL_TABLE(RocketKernels, rocket)

}  // namespace swarmfit::simd
