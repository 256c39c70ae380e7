// Steps that treat each recording by itself.
#pragma once

#include "enose/curves.hpp"

namespace swarmfit {

// The means of blocks of `size` steps. A shorter last block is averaged too.
Joined<> block_means(const Curves& curves, Index size);
// The means of `steps` nearly equal blocks. A shorter recording repeats readings.
Joined<> resampled(const Curves& curves, Index steps);
// Each reading less the mean of the first `steps`, or divided by it.
Joined<> without_baseline(const Curves& curves, Index steps, bool ratio);
// The steps from `start` up to `stop`, or to the end if that comes first.
Joined<> time_window(const Curves& curves, Index start, Index stop);
// A row a recording: for all sensors the first third's mean, then the last third's, the last
// reading, the integral and the mean slope.
Matrix response_features(const Curves& curves);

}  // namespace swarmfit
