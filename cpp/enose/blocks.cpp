// The means of blocks of readings: as shorter recordings, or laid out as the rows of a table.
#include "enose/blocks.hpp"

#include "simd/curves.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

// edge(length, k) is where block k starts.
template <class Count, class Edge>
Joined<> average_blocks(const Curves& curves, const Count& count, const Edge& edge) {
  const auto edges_for = [&](Index length) {
    Array<Index> edges(1, count(length) + 1);
    for (Index k = 0; k < edges.cols; ++k) edges.data[k] = edge(length, k);
    return edges;
  };
  // Recordings mostly share their length.
  const Index usual = curves.lengths()[0];
  const Array<Index> usual_edges = edges_for(usual);
  return curves.map(count, [&](Index, ConstView rows, MatrixView out) {
    const Array<Index> own = rows.rows == usual ? Array<Index>() : edges_for(rows.rows);
    simd::curves().block_means(rows, own.data ? own.data : usual_edges.data, out);
  });
}

// The means of `steps` nearly equal blocks. A shorter recording repeats readings.
Joined<> resampled(const Curves& curves, Index steps) {
  require(steps <= 1 << 30, "steps must be 1 to 2**30, got ", steps);
  return average_blocks(
      curves, [&](Index) { return steps; },
      [&](Index length, Index k) { return length / steps * k + length % steps * k / steps; });
}

class BlockAverage : public RecordingWiseStep {
 public:
  explicit BlockAverage(const Settings& settings)
      : size_(settings.optional_count("size")), steps_(settings.optional_count("steps")) {
    require(!size_ != !steps_, "give either size or steps, got ", size_ ? "both" : "neither");
  }

  Joined<> transform(const State&, const Curves& curves) const override {
    if (steps_) return resampled(curves, steps_);
    return average_blocks(
        curves, [&](Index length) { return ceil_div(length, size_); },
        [&](Index length, Index k) { return std::min(length, k * size_); });
  }

 private:
  Index size_, steps_;
};

class Flatten : public SeriesStep {
 public:
  explicit Flatten(const Settings& settings) : steps_(settings.optional_count("steps")) {}

  bool learns() const override { return !steps_; }
  bool gives_table() const override { return true; }

  State learn(const Curves& curves, const Targets&) const override {
    State state;
    if (steps_) return state;
    std::vector<Index> lengths = curves.lengths();
    std::ranges::sort(lengths);
    state.set("steps", (lengths[(curves.size() - 1) / 2] + lengths[curves.size() / 2]) / 2);
    state.set("longest", lengths.back());
    return state;
  }

  Joined<> transform(const State& state, const Curves& curves) const override {
    Matrix table = resampled(curves, steps_ ? steps_ : learned_steps(state)).values;
    table.cols = table.stride = table.rows / curves.size() * table.cols;
    table.rows = curves.size();
    return {std::move(table), std::vector<Index>(curves.size(), 1)};
  }

 private:
  // A damaged number must not ask for gigabytes.
  static Index learned_steps(const State& state) {
    const double steps = state.number("steps");
    require(steps >= 1 && steps <= std::min(state.number("longest"), 0x1p53),
            "the fitted array 'steps' is not the length of a training recording");
    return steps;
  }

  Index steps_;
};

const bool registered =
    register_step<BlockAverage>("block_average") && register_step<Flatten>("flatten");

}  // namespace

void mean_of(ConstView rows, double* out) {
  const Index edges[] = {0, rows.rows};
  simd::curves().block_means(rows, edges, {out, 1, rows.cols});
}

}  // namespace swarmfit
