#include "rnn/network.hpp"

#include <array>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/pool.hpp"
#include "steps/settings.hpp"
#include "steps/table.hpp"

namespace swarmfit {
namespace {

// A stretch of weights that is contiguous in both orders.
struct Stretch {
  Index flat, kernel, size;
};

std::array<Stretch, 4> stretches(const RnnShape& shape) {
  const Index u = shape.sensors * shape.units(), b_h = shape.units();
  const Index w_and_v = shape.hidden * (shape.units() + shape.classes), b_y = u + w_and_v + b_h;
  return {{{0, 0, u}, {u, u + b_h, w_and_v}, {u + w_and_v, u, b_h}, {b_y, b_y, shape.classes}}};
}

}  // namespace

RnnShape make_rnn_shape(Index sensors, Index hidden, Index classes, const std::string& cell) {
  constexpr Index kMost = 1 << 20;
  require(sensors > 0 && sensors < kMost, "X must have 1 to ", kMost, " sensors, got ", sensors);
  require(hidden > 0 && hidden < kMost, "hidden_size must be 1 to ", kMost, ", got ", hidden);
  require(classes > 0 && classes < kMost, "y must have 1 to ", kMost, " classes, got ", classes);
  Settings settings;
  settings.set("cell", cell);
  return {sensors, hidden, classes,
          static_cast<simd::Cell>(settings.option("cell", {"relu", "tanh", "lstm"}))};
}

Array<float> to_kernel_order(const RnnShape& shape, const double* flat) {
  Array<float> weights(1, shape.size());
  for (const Stretch& s : stretches(shape))
    std::copy_n(flat + s.flat, s.size, weights.data + s.kernel);
  return weights;
}

Matrix to_flat_order(const RnnShape& shape, const float* weights) {
  Matrix flat(1, shape.size());
  for (const Stretch& s : stretches(shape))
    std::copy_n(weights + s.kernel, s.size, flat.data + s.flat);
  return flat;
}

Workspace::Workspace(const RnnShape& shape)
    : shape_(shape), logits_(shape.classes, simd::rnn().lanes) {}

simd::RnnPass Workspace::pass(const float* weights, const Group& group, Index kept_steps) {
  const Index rows = shape_.work_rows(kept_steps);
  if (work_.rows < rows) work_ = Array<float>(rows, simd::rnn().lanes);
  return {shape_, weights, group.x.data, group.steps, work_.data, logits_.data};
}

View<const float> Workspace::logits(const float* weights, const Group& group) {
  const FlushDenormals flush;
  if (group.x.cols == shape_.inputs()) {
    simd::rnn().forward_one(pass(weights, group, 0));
    return {logits_.data, shape_.classes, 1};
  }
  simd::rnn().forward(pass(weights, group, 0), false);
  return logits_;
}

double Workspace::loss(const float* weights, const Group& group) {
  logits(weights, group);
  return simd::rnn().cross_entropy(logits_.data, shape_.classes, group.labels.data(),
                                   std::ssize(group.labels), 1);
}

double Workspace::backpropagate(const float* weights, const Group& group, float scale,
                                float* gradient) {
  const FlushDenormals flush;
  const simd::RnnPass job = pass(weights, group, group.steps);
  simd::rnn().forward(job, true);
  const double loss = simd::rnn().cross_entropy(logits_.data, shape_.classes, group.labels.data(),
                                                std::ssize(group.labels), scale);
  simd::rnn().backward(job, gradient);
  return loss;
}

Matrix rnn_logits(const RnnShape& shape, const double* flat, const Recordings& recordings) {
  const Array<float> weights = to_kernel_order(shape, flat);
  std::vector<Index> order = index_range(recordings.size());
  recordings.sort_by_length(order);
  // A few recordings would leave most lanes empty.
  const Index lanes = 8 * recordings.size() <= simd::rnn().lanes ? 1 : simd::rnn().lanes;
  Matrix logits(recordings.size(), shape.classes);
  parallel_ranges(recordings.size(), lanes, [&](Index first, Index count) {
    Group group;
    recordings.pack(std::span(order).subspan(first, count), lanes, group);
    Workspace workspace(shape);
    const View<const float> out = workspace.logits(weights.data, group);
    for (Index lane = 0; lane < count; ++lane) {
      for (Index c = 0; c < shape.classes; ++c) logits[group.members[lane]][c] = out[c][lane];
    }
  });
  return logits;
}

}  // namespace swarmfit
