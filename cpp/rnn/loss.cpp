#include "rnn/loss.hpp"

#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/pool.hpp"

namespace swarmfit {

RnnLoss::RnnLoss(const RnnShape& shape, const Recordings& recordings, std::vector<Index> members)
    : shape_(shape), count_(std::ssize(members)) {
  recordings.require_labels_below(shape.classes);
  recordings.sort_by_length(members);
  const Index lanes = simd::rnn().lanes;
  groups_.resize(ceil_div(count_, lanes));
  parallel_ranges(count_, lanes, [&](Index first, Index count) {
    recordings.pack(std::span(members).subspan(first, count), lanes, groups_[first / lanes]);
  });
}

template <class WeightsOf>
void RnnLoss::score(std::span<double> values, const WeightsOf& weights_of) const {
  const Index groups = std::ssize(groups_), parts = std::min<Index>(ceil_div(groups, 4), 16);
  const Matrix sums = Matrix::filled(std::ssize(values), parts, 0);
  parallel_for(sums.rows * parts, [&](Index task) {
    const auto weights = weights_of(task / parts);
    Workspace workspace(shape_);
    double sum = 0;
    for (Index g = task % parts; g < groups; g += parts) {
      if (groups > 64) checkpoint();
      sum += workspace.loss(weights.data, groups_[g]);
    }
    sums.data[task] = sum;
  });
  for (Index i = 0; i < sums.rows; ++i) {
    const double mean = std::accumulate(sums[i], sums[i] + parts, 0.0) / count_;
    values[i] = std::isfinite(mean) ? mean : INFINITY;
  }
}

void RnnLoss::require_size(Index size) const {
  require(size == shape_.size(), "this network has ", shape_.size(), " weights, got ", size);
}

void RnnLoss::evaluate(ConstView points, MatrixView values) {
  require_size(points.cols);
  score(std::span(values.data, values.rows),
        [&](Index i) { return to_kernel_order(shape_, points[i]); });
}

double RnnLoss::of_weights(const float* kernel_weights) const {
  double value = 0;
  score({&value, 1}, [&](Index) { return View<const float>(kernel_weights, 1, shape_.size()); });
  return value;
}

Matrix RnnLoss::gradient(std::span<const double> flat) const {
  require_size(std::ssize(flat));
  const Array<float> weights = to_kernel_order(shape_, flat.data());
  const Array<float> total = Array<float>::filled(1, shape_.size(), 0);
  Workspace workspace(shape_);
  for (const Group& group : groups_) {
    checkpoint();
    workspace.backpropagate(weights.data, group, 1.f / count_, total.data);
  }
  return to_flat_order(shape_, total.data);
}

}  // namespace swarmfit
