#include "enose/scaling.hpp"

#include <cfloat>
#include <cmath>
#include <functional>
#include <numeric>

#include "linalg/statistics.hpp"
#include "simd/curves.hpp"
#include "simd/gather.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

constexpr double kLargestScore = 10;

void require_pair(ConstView rows, const Curves& curves, bool optional) {
  require((optional && rows.rows == 0) || (rows.rows == 2 && rows.cols == curves.sensors()),
          "the fitted scaling does not have two numbers for each of the ", curves.sensors(),
          " sensors");
}

ConstView compress(ConstView rows, ConstView compression, MatrixView out) {
  simd::rows().standardize_rows(rows, compression[0], compression[1], out);
  simd::curves().arcsinh(out.data, out.rows * out.cols);
  return out;
}

}  // namespace

Matrix by_sensor(const Curves& curves) {
  std::vector<Index> ends = curves.lengths();
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Matrix readings(curves.sensors(), ends.back());
  curves.each([&](Index k, ConstView rows) {
    simd::gather().doubles(rows.data, 1, rows.stride,
                           readings.col_range(ends[k] - rows.rows, rows.rows));
  });
  return readings;
}

Matrix sensor_moments(const Curves& curves, ConstView compression) {
  require_pair(compression, curves, true);
  const Index sensors = curves.sensors();
  const Matrix means(curves.size(), sensors), squares = Matrix::filled(curves.size(), sensors, 0);
  curves.each([&](Index k, ConstView rows) {
    const Matrix space(compression.rows ? rows.rows : 0, sensors);
    if (compression.rows) rows = compress(rows, compression, space);
    copy(column_means(rows), means.row_range(k, 1));
    simd::rows().sum_offsets(rows, means[k], true, squares[k]);
  });
  // Chan's update joins the recordings, in an order that no thread count changes.
  Matrix moments = Matrix::filled(2, sensors, 0);
  double total = 0;
  for (Index k = 0; const Index length : curves.lengths()) {
    const double before = std::exchange(total, total + length), share = length / total;
    for (Index s = 0; s < sensors; ++s) {
      const double gap = means[k][s] - moments[0][s];
      moments[0][s] += gap * share;
      moments[1][s] += squares[k][s] + gap * gap * before * share;
    }
    ++k;
  }
  for (Index s = 0; s < sensors; ++s) moments[1][s] = std::sqrt(moments[1][s] / total);
  return moments;
}

Joined<> sensor_scores(const Curves& curves, ConstView compression, ConstView scaling) {
  require_pair(compression, curves, true);
  require_pair(scaling, curves, false);
  return curves.map(std::identity(), [&](Index, ConstView rows, MatrixView out) {
    if (compression.rows) rows = compress(rows, compression, out);
    simd::rows().rescale_rows(rows, scaling[0], scaling[1], out);
    if (compression.rows) simd::curves().clip(out.data, out.rows * out.cols, kLargestScore);
  });
}

Joined<float> as_floats(const Curves& curves, ConstView scaling) {
  require_pair(scaling, curves, true);
  return curves.map<float>(std::identity(), [&](Index k, ConstView rows, View<float> out) {
    const Matrix scaled(rows.rows, rows.cols);
    scaling.rows ? simd::rows().standardize_rows(rows, scaling[0], scaling[1], scaled)
                 : copy(rows, scaled);
    const Index size = rows.rows * rows.cols;
    require(simd::rows().all_below(scaled.data, size, FLT_MAX),
            "X goes beyond float32 in recording ", k);
    simd::curves().to_floats(scaled.data, size, out.data);
  });
}

}  // namespace swarmfit
