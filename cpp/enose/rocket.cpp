// Random convolution kernels, after MiniRocket (Dempster, Schmidt and Webb, 2021). There the
// kernels of one dilation and pattern share their sensors; here each eight features draw their own.
#include "simd/rocket.hpp"

#include <cmath>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "enose/floats.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

using simd::Convolution, simd::kMostRocketSensors, simd::kRocketBiases, simd::kRocketTaps;

// The ways to choose three of nine taps.
constexpr Index kPatterns = 84;
constexpr Index kMostKernels = 1 << 20;
// Steps are counted in float32.
constexpr Index kMostSteps = 1 << 24;

// All but the biases. `sensors` has a row a kernel, which ends in -1 if it has fewer than nine.
std::vector<Convolution> convolutions(const State& state, Index count, Index sensor_count) {
  const ConstView dilations = state.get("dilations", 1, count);
  const ConstView sensors = state.get("sensors", count, kMostRocketSensors);
  std::vector<Convolution> patterns, kernels(count);
  for (int a = -4; a <= 4; ++a) {
    for (int b = a + 1; b <= 4; ++b) {
      for (int c = b + 1; c <= 4; ++c) patterns.push_back({{a, b, c}, 0, false, 0, {}, {}});
    }
  }
  for (Index k = 0; k < count; ++k) {
    Convolution& kernel = kernels[k] = patterns[k % kPatterns];
    require(dilations.data[k] >= 1 && dilations.data[k] <= kMostSteps,
            "the fitted array 'dilations' has an entry outside 1 to ", kMostSteps);
    kernel.dilation = dilations.data[k];
    kernel.trimmed = (k + k / kPatterns) % 2;
    for (int s = 0; s < kMostRocketSensors && (s == 0 || sensors[k][s] != -1); ++s) {
      require(sensors[k][s] >= 0 && sensors[k][s] < sensor_count,
              "the fitted array 'sensors' has an entry outside 0 to ", sensor_count - 1);
      kernel.sensors[kernel.sensor_count++] = sensors[k][s];
    }
  }
  return kernels;
}

std::vector<View<const float>> separate(const Joined<float>& joined) {
  std::vector<View<const float>> recordings;
  for (Index start = 0; const Index length : joined.lengths) {
    require(length <= kMostSteps, "recording ", recordings.size(), " has ", length,
            " steps, but Rocket takes at most ", kMostSteps, "; average blocks of them first");
    recordings.push_back(joined.values.row_range(std::exchange(start, start + length), length));
  }
  return recordings;
}

// From 1 up to what spans a recording of median length, evenly on a logarithmic scale.
Matrix spread_dilations(Index count, std::vector<Index> lengths) {
  std::ranges::sort(lengths);
  const double widest = std::max(1.0, (lengths[lengths.size() / 2] - 1.0) / (kRocketTaps - 1));
  Matrix dilations(1, count);
  for (Index k = 0; k < count; ++k)
    dilations.data[k] = std::floor(std::pow(widest, (k + 0.5) / count));
  return dilations;
}

// Small sets are the likeliest.
Matrix draw_sensors(Index count, Index sensor_count, Random& random) {
  const Index most = std::min<Index>(sensor_count, kMostRocketSensors);
  Matrix drawn = Matrix::filled(count, kMostRocketSensors, -1);
  std::vector<Index> order = index_range(sensor_count);
  for (Index k = 0; k < count; ++k) {
    const Index size = std::min<Index>(most, std::pow(most + 1.0, random.uniform()));
    for (Index s = 0; s < size; ++s) {
      std::swap(order[s], order[s + random.below(sensor_count - s)]);
      drawn[k][s] = order[s];
    }
  }
  return drawn;
}

// Multiples of the golden ratio spread the features' quantiles evenly over 0 to 1.
double quantile_for(Index feature, std::span<const float> sorted) {
  const double turns = (feature + 1) * 0.3819660112501051;
  const double place = (turns - std::floor(turns)) * (sorted.size() - 1);
  const double below = sorted[std::floor(place)], above = sorted[std::ceil(place)];
  return below + (above - below) * (place - std::floor(place));
}

class Rocket : public SeriesStep {
 public:
  explicit Rocket(const Settings& settings)
      : count_(settings.integer("n_kernels", 1)), seed_(settings.integer("random_state", 0)) {
    require(count_ <= kMostKernels, "n_kernels must be at most ", kMostKernels, ", got ", count_);
  }

  bool gives_table() const override { return true; }

  State learn(const Curves& curves, const Targets&) const override {
    const Joined<float> joined = as_floats(curves, {});
    const auto recordings = separate(joined);
    Random random(seed_);
    State state;
    state.set("dilations", spread_dilations(count_, joined.lengths));
    state.set("sensors", draw_sensors(count_, curves.sensors(), random));
    const auto kernels = convolutions(state, count_, curves.sensors());
    std::vector<Index> examples(count_);
    for (Index& example : examples) example = random.below(curves.size());

    Array<float> biases(count_, kRocketBiases);
    const Index longest = std::ranges::max(joined.lengths);
    parallel_ranges(count_, rows_per_task(longest), [&](Index first, Index count) {
      const Array<float> space(kRocketTaps, longest), outputs(1, longest);
      for (Index k = first; k < first + count; ++k) {
        const View<const float> example = recordings[examples[k]];
        simd::rocket().convolve(example, kernels[k], space.data, outputs.data);
        const std::span sorted(outputs.data, example.rows);
        require(std::ranges::all_of(sorted, [](float value) { return std::isfinite(value); }),
                "recording ", examples[k], " is too large for float32; scale the sensors first");
        std::ranges::sort(sorted);
        for (Index b = 0; b < kRocketBiases; ++b)
          biases[k][b] = quantile_for(k * kRocketBiases + b, sorted);
      }
    });
    state.set("biases", std::move(biases));
    return state;
  }

  Joined<> transform(const State& state, const Curves& curves) const override {
    const Index lanes = simd::rocket().lanes, sensors = curves.sensors();
    auto kernels = convolutions(state, count_, sensors);
    const View<const float> biases = state.get<float>("biases", count_, kRocketBiases);
    for (Index k = 0; k < count_; ++k) std::copy_n(biases[k], kRocketBiases, kernels[k].biases);
    const Joined<float> joined = as_floats(curves, {});
    const auto recordings = separate(joined);
    // A tile costs what its longest recording does, so those of like length go together.
    std::vector<Index> order = index_range(curves.size());
    std::ranges::stable_sort(order, std::greater(), [&](Index k) { return joined.lengths[k]; });

    Matrix table(curves.size(), count_ * kRocketBiases);
    parallel_ranges(curves.size(), lanes, [&](Index first, Index count) {
      const auto tile = Array<float>::filled(joined.lengths[order[first]], sensors * lanes, 0);
      std::vector<float> lengths(lanes, 1);
      std::vector<double*> rows(lanes);
      for (Index lane = 0; lane < count; ++lane) {
        const View<const float> recording = recordings[order[first + lane]];
        for (Index i = 0; i < recording.rows * sensors; ++i)
          tile.data[i * lanes + lane] = recording.data[i];
        lengths[lane] = recording.rows;
        rows[lane] = table[order[first + lane]];
      }
      const Array<float> space(kRocketTaps * tile.rows, lanes);
      simd::rocket().shares(tile, lengths.data(), kernels.data(), count_, space.data, rows.data());
    });
    return {std::move(table), std::vector<Index>(curves.size(), 1)};
  }

 private:
  Index count_, seed_;
};

const bool registered = register_step<Rocket>("rocket");

}  // namespace
}  // namespace swarmfit
