#include "models/softmax.hpp"

#include <cmath>

#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// How far each score lies below the best of its row.
void to_shortfalls(MatrixView scores) {
  for (Index i = 0; i < scores.rows; ++i) {
    const double best = scores[i][argmax(scores[i], scores.cols)];
    for (Index c = 0; c < scores.cols; ++c) scores[i][c] = best - scores[i][c];
  }
}

}  // namespace

double fit_temperature(ConstView scores, std::span<const Index> labels,
                       std::span<const double> row_weights) {
  const Index rows = scores.rows, classes = scores.cols;
  std::vector<double> counts = relative_weights(row_weights);
  counts.resize(rows, 1.0);
  Matrix shortfalls = Matrix::copy_of(scores);
  to_shortfalls(shortfalls);
  // Platt's smoothing: n rows without an error do not prove certainty.
  const double doubt = 1.0 / (rows + 2);
  double observed = 0;
  for (Index i = 0; i < rows; ++i) {
    const double own = shortfalls[i][labels[i]];
    const double others = simd::rows().sum(shortfalls[i], classes) - own;
    observed += counts[i] * ((1 - doubt) * own + doubt * others / (classes - 1));
  }
  // Classes down and rows across, so that the lanes are full for two classes too.
  const Matrix gaps = transposed(shortfalls), sums(3, rows), weights(1, rows);
  // The likelihood peaks where the expected shortfall, which rises with the temperature, is the
  // observed one. These three are logarithms of temperatures.
  double cold = std::log(1e-3), hot = std::log(1e3), guess = -2;
  for (int round = 0; round < 50; ++round) {
    const double rate = std::exp(-guess);
    fill(sums, 0);
    for (Index c = 0; c < classes; ++c) {
      simd::rows().decay(gaps[c], rows, rate, weights.data);
      for (Index i = 0; i < rows; ++i) {
        sums[0][i] += weights.data[i];
        sums[1][i] += weights.data[i] * gaps[c][i];
        sums[2][i] += weights.data[i] * gaps[c][i] * gaps[c][i];
      }
    }
    double expected = 0, variance = 0;
    for (Index i = 0; i < rows; ++i) {
      const double mean = sums[1][i] / sums[0][i];
      expected += counts[i] * mean;
      variance += counts[i] * (sums[2][i] / sums[0][i] - mean * mean);
    }
    (expected < observed ? cold : hot) = guess;
    // Newton's step on both logarithms, or halving where that leaves the bracket.
    double next = guess - std::log(expected / observed) * expected / (variance * rate);
    if (!(cold <= next && next <= hot)) next = (cold + hot) / 2;
    if (std::abs(next - std::exchange(guess, next)) < 1e-7) break;
  }
  return std::exp(guess);
}

void softmax(MatrixView scores, double temperature) {
  to_shortfalls(scores);
  for (Index i = 0; i < scores.rows; ++i) {
    double* row = scores[i];
    const Index winner = std::min_element(row, row + scores.cols) - row;
    simd::rows().decay(row, scores.cols, 1 / temperature, row);
    simd::rows().shift_scale(row, scores.cols, 0, 1 / simd::rows().sum(row, scores.cols), row);
    // Scores that differ can round to the same probability.
    const Index largest = argmax(row, scores.cols);
    if (largest != winner) row[winner] = std::nextafter(row[largest], 1.0);
  }
}

}  // namespace swarmfit
