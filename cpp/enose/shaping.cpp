#include "enose/shaping.hpp"

#include <functional>

#include "linalg/statistics.hpp"
#include "simd/curves.hpp"
#include "simd/rows.hpp"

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

void mean_of(ConstView rows, double* out) {
  const Index edges[] = {0, rows.rows};
  simd::curves().block_means(rows, edges, {out, 1, rows.cols});
}

}  // namespace

Joined<> block_means(const Curves& curves, Index size) {
  require(size > 0, "size must be at least 1, got ", size);
  return average_blocks(
      curves, [&](Index length) { return (length - 1) / size + 1; },
      [&](Index length, Index k) { return std::min(length, k * size); });
}

Joined<> resampled(const Curves& curves, Index steps) {
  require(steps > 0 && steps <= 1 << 30, "steps must be 1 to 2**30, got ", steps);
  return average_blocks(
      curves, [&](Index) { return steps; },
      [&](Index length, Index k) { return length / steps * k + length % steps * k / steps; });
}

Joined<> without_baseline(const Curves& curves, Index steps, bool ratio) {
  require(steps > 0, "steps must be at least 1, got ", steps);
  curves.require_length(steps, "a baseline with steps=", steps);
  const Matrix baselines(curves.size(), curves.sensors());
  const Matrix zeros = Matrix::filled(1, curves.sensors(), 0);
  return curves.map(std::identity(), [&](Index k, ConstView rows, MatrixView out) {
    double* baseline = baselines[k];
    mean_of(rows.row_range(0, steps), baseline);
    if (!ratio) return subtract_from_rows(rows, baseline, out);
    const Index dead = std::find(baseline, baseline + rows.cols, 0) - baseline;
    require(dead == rows.cols, "sensor ", dead, " of recording ", k,
            " has a baseline of 0, so it has no ratio; use kind='difference'");
    simd::rows().standardize_rows(rows, zeros.data, baseline, out);
  });
}

Joined<> time_window(const Curves& curves, Index start, Index stop) {
  require(0 <= start && start < stop, "start must be at least 0 and below stop, got ", start);
  curves.require_length(start + 1, "a window that starts at step ", start);
  return curves.map(
      [&](Index length) { return std::min(length, stop) - start; },
      [&](Index, ConstView rows, MatrixView out) { copy(rows.row_range(start, out.rows), out); });
}

Matrix response_features(const Curves& curves) {
  const Index sensors = curves.sensors();
  Matrix table(curves.size(), 5 * sensors);
  curves.each([&](Index k, ConstView rows) {
    const Index steps = rows.rows, third = std::max<Index>(1, steps / 3),
                between = steps - 2 * third;
    const MatrixView out(table[k], 5, sensors);
    mean_of(rows.row_range(0, third), out[0]);
    mean_of(rows.row_range(steps - third, third), out[1]);
    // With a single step, `between` is -1 and takes back the step that both thirds hold.
    mean_of(between > 0 ? rows.row_range(third, between) : rows, out[3]);
    for (Index s = 0; s < sensors; ++s) {
      const double first = rows[0][s], last = rows[steps - 1][s];
      out[2][s] = last;
      out[3][s] = (out[0][s] + out[1][s]) * third + out[3][s] * between - (first + last) / 2;
      out[4][s] = (last - first) / std::max<Index>(1, steps - 1);
    }
  });
  return table;
}

}  // namespace swarmfit
