#include "models/grnn_leave_one_out.hpp"

#include <cmath>

#include "base/denormals.hpp"
#include "base/pool.hpp"
#include "linalg/statistics.hpp"
#include "models/grnn_sums.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

using Rows = Support<double>;

// Predicts these rows with the shift by the nearest distance, which cannot underflow.
void predict_shifted(const Rows& support, const Responses<double>& responses, double rate,
                     std::span<const Index> rows, MatrixView out) {
  parallel_ranges(std::ssize(rows), weight_kernels<double>().panel, [&](Index first, Index count) {
    const std::span<const Index> own = rows.subspan(first, count);
    Matrix queries = Matrix::padded(support.rows.cols, count), means(count, out.cols);
    transpose(take_rows(support.rows, own), queries);
    responses.average(support.measure(queries), rate, means, own);
    for (Index q = 0; q < count; ++q) std::copy_n(means[q], out.cols, out[own[q]]);
  });
}

// Each row's unshifted sums at every rate. One weight serves both rows of a pair.
Matrix symmetric_sums(const Rows& support, const Responses<double>& responses, ConstView rates) {
  constexpr Index kBlock = 96;
  const Index n = support.rows.rows, width = support.rows.cols, blocks = ceil_div(n, kBlock);
  const Index panel = weight_kernels<double>().panel;
  Matrix panels(ceil_div(n, panel) * width, panel);
  for (Index j = 0; j < n; j += panel) {
    transpose(support.rows.row_range(j, std::min(panel, n - j)),
              panels.row_range(j / panel * width, width));
  }
  Matrix sums = Matrix::filled(n, responses.sum_count() * rates.cols, 0);
  const auto side = [&](Index first) {
    return simd::PairSide{responses.terms(first), sums.row_range(first, 0)};
  };
  // The pairs of blocks in a round share no row, so threads neither collide nor reorder a sum.
  for (Index round = 0; round < blocks; ++round) {
    checkpoint();
    parallel_for(blocks, [&](Index block) {
      const Index i = block * kBlock, start = (round + blocks - block) % blocks * kBlock;
      if (start < i) return;
      const FlushDenormals flushed;
      Matrix buffer(kBlock, panel);
      for (Index j = start; j < std::min(n, start + kBlock); j += panel) {
        const Index cols = std::min(panel, n - j);
        const MatrixView distances = buffer.block(0, 0, std::min(kBlock, j + cols - i), cols);
        support.measure(panels.row_range(j / panel * width, width))(i, distances);
        simd::grnn().absorb_pairs(distances, i + 1 - j, rates, side(i), side(j));
      }
    });
  }
  return sums;
}

// Calls report(index, predictions) for each of a column of spreads, which share their distances.
template <class Report>
void predict_together(const Rows& support, const Responses<double>& responses, ConstView spreads,
                      const Report& report) {
  constexpr Index kMostAtOnce = 32;
  // Above this total, the weights that underflowed are below its rounding error.
  constexpr double kLeastTotal = 0x1p-930;
  const Index n = support.rows.rows;
  Matrix means(n, responses.width());
  for (Index first = 0; first < spreads.rows; first += kMostAtOnce) {
    const Index count = std::min(kMostAtOnce, spreads.rows - first);
    Matrix rates = Matrix::filled(1, round_up(count, simd::grnn().double_lanes), 0);
    for (Index s = 0; s < count; ++s)
      rates.data[s] = weight_rate(spreads[first + s][0] * support.scale[0]);
    const Matrix sums = symmetric_sums(support, responses, rates);
    for (Index s = 0; s < count; ++s) {
      std::vector<Index> lost;
      for (Index i = 0; i < n; ++i) {
        if (responses.finish(sums[i] + s, rates.cols, means[i]) < kLeastTotal) lost.push_back(i);
      }
      predict_shifted(support, responses, rates.data[s], lost, means);
      report(first + s, means);
    }
  }
}

}  // namespace

GrnnLeaveOneOut::GrnnLeaveOneOut(ConstView x, const Targets& targets, bool classifies)
    : x_(x),
      targets_(targets),
      classifies_(classifies),
      order_(rows_by_class(targets, x.rows, classifies)) {
  require(x.rows > 1, "leave-one-out needs at least 2 rows, but X has 1 sample: give a spread");
}

std::vector<double> GrnnLeaveOneOut::errors(ConstView spreads, Matrix* predictions) const {
  for (Index s = 0; s < spreads.rows; ++s) require_spreads({spreads[s], spreads[s] + spreads.cols});
  const Index n = x_.rows;
  State stored;
  Responses<double>::store(targets_, order_, classifies_, stored);
  const Responses<double> responses(stored, n, classifies_);
  const Index width = responses.width();
  if (predictions) *predictions = Matrix(spreads.rows * n, width);

  std::vector<double> errors(spreads.rows), counts = relative_weights(targets_.weights);
  counts.resize(n, 1.0);
  const auto report = [&](Index s, ConstView means) {
    double sum = 0;
    for (Index i = 0; i < n; ++i) {
      const Index row = order_[i];
      sum += counts[row] *
             (classifies_ ? squared_error({means[i], means[i] + width}, targets_.labels[row], 0)
                          : simd::rows().squared_distance(means[i], targets_.numbers[row], width));
      if (predictions) std::copy_n(means[i], width, (*predictions)[s * n + row]);
    }
    errors[s] = sum / (n * width);
  };

  // Sharing needs enough spreads to fill the lanes, and few enough sums a row to stay in cache.
  const bool together = spreads.cols == 1 && spreads.rows >= 4 &&
                        width <= (classifies_ && targets_.weights.empty() ? 64 : 8);
  if (together) {
    Rows::store(x_, order_, {spreads.data, 1}, Rows::Distances::exact, stored);
    predict_together(Rows(stored, x_.cols), responses, spreads, report);
    return errors;
  }
  const auto predict_alone = [&](Index s) {
    State state;
    Rows::store(x_, order_, {spreads[s], spreads[s] + spreads.cols}, Rows::Distances::fastest,
                state);
    const Rows support(state, x_.cols);
    Matrix means(n, width);
    predict_shifted(support, responses, support.rate, index_range(n), means);
    report(s, means);
  };
  parallel_for(spreads.rows, predict_alone);
  return errors;
}

}  // namespace swarmfit
