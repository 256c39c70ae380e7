// Means of training targets weighted by 2^(-d^2 / spread^2), in arithmetic of type T.
#pragma once

#include <functional>

#include "simd/grnn.hpp"
#include "steps/step.hpp"

namespace swarmfit {

// Writes the squared distances from the training rows from `first` on (down) to a panel of queries
// (across). Each query's may be off by a constant.
template <class T>
using Measure = std::function<void(Index first, View<T> out)>;

template <class T>
const simd::WeightKernels<T>& weight_kernels() {
  if constexpr (std::is_same_v<T, float>) {
    return simd::grnn().floats;
  } else {
    return simd::grnn().doubles;
  }
}

void require_spreads(std::span<const double> spreads);

// A weight is 2^(-rate * d^2).
double weight_rate(double spread);

// The order in which training rows are stored: class by class.
std::vector<Index> rows_by_class(const Targets& targets, Index rows, bool classifies);

// The training rows, shifted and scaled so that T keeps their differences.
template <class T>
struct Support {
  enum class Distances { fastest, exact };

  // `spread` is one number, or one a feature.
  static void store(ConstView x, std::span<const Index> order, std::span<const double> spread,
                    Distances distances, State& state);
  Support(const State& state, Index width);

  // `queries` holds one query a column, in the coordinates of `rows`.
  Measure<T> measure(View<const T> queries) const;

  View<const T> rows;
  const double* center;
  const double* scale;
  const T* norms = nullptr;
  double rate;
};

// The training targets. Rows with weights of their own keep each target, or class indicator, times
// that weight, and then the weight itself, whose sum is the divisor.
template <class T>
class Responses {
 public:
  static void store(const Targets& targets, std::span<const Index> order, bool classifies,
                    State& state);
  Responses(const State& state, Index rows, bool classifies);

  Index width() const { return width_; }
  Index sum_count() const { return targets_.cols > 0 ? targets_.cols + 1 : width_; }
  simd::Terms<T> terms(Index first) const;
  // Turns one query's sums, `step` apart, into its prediction. Returns the total weight.
  double finish(const T* sums, Index step, double* out) const;

  // Predicts one panel of queries. With `excluded`, each ignores the training row named there.
  void average(const Measure<T>& measure, double rate, MatrixView out,
               std::span<const Index> excluded = {}) const;

 private:
  Index width_;
  View<const T> targets_;
  const double* offset_ = nullptr;
  const double* scale_ = nullptr;
  // Each row's class; for numbers, the place of the kernel's total after the targets' sums.
  std::vector<Index> slots_;
};

template <class T>
void predict_means(const Support<T>& support, const Responses<T>& responses, ConstView x,
                   MatrixView out);

}  // namespace swarmfit
