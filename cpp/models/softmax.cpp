#include "models/softmax.hpp"

#include <cmath>
#include <numeric>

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

double fit_temperature(ConstView scores, std::span<const Index> labels) {
  const Index rows = scores.rows, classes = scores.cols;
  Matrix shortfalls = Matrix::copy_of(scores), weights(rows, classes);
  to_shortfalls(shortfalls);
  // Platt's smoothing: n rows without an error do not prove certainty.
  const double doubt = 1.0 / (rows + 2);
  double observed = 0;
  for (Index i = 0; i < rows; ++i) {
    const double own = shortfalls[i][labels[i]];
    const double others = simd::rows().sum(shortfalls[i], classes) - own;
    observed += (1 - doubt) * own + doubt * others / (classes - 1);
  }
  // The likelihood peaks where the expected shortfall, which rises with the temperature, is the
  // observed one.
  double cold = 1e-3, hot = 1e3;
  for (int halving = 0; halving < 24; ++halving) {
    const double temperature = std::sqrt(cold * hot);
    simd::rows().decay(shortfalls.data, rows * classes, 1 / temperature, weights.data);
    double expected = 0;
    for (Index i = 0; i < rows; ++i) {
      expected += std::inner_product(weights[i], weights[i] + classes, shortfalls[i], 0.0) /
                  std::accumulate(weights[i], weights[i] + classes, 0.0);
    }
    (expected < observed ? cold : hot) = temperature;
  }
  return std::sqrt(cold * hot);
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
