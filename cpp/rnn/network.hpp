// h_t = cell(x_t U + h_(t-1) W + b_h) from h_0 = 0, and softmax(h_T V + b_y).
// Users' flat weights are U, W, V, b_h, b_y, row-major; the kernels want b_h right after U.
#pragma once

#include "rnn/recordings.hpp"
#include "simd/rnn.hpp"

namespace swarmfit {

using simd::RnnShape;

RnnShape make_rnn_shape(Index sensors, Index hidden, Index classes, const std::string& cell);

// One row of weights in the kernels' order.
Array<float> to_kernel_order(const RnnShape& shape, const double* flat);
Matrix to_flat_order(const RnnShape& shape, const float* weights);

// The memory that one thread needs to run a network on groups.
class Workspace {
 public:
  explicit Workspace(const RnnShape& shape);

  // A row a class, and a column a lane. A group may have the kernels' lanes, or one.
  View<const float> logits(const float* weights, const Group& group);
  // The summed cross-entropy.
  double loss(const float* weights, const Group& group);
  // The same, and adds its gradient times `scale`.
  double backpropagate(const float* weights, const Group& group, float scale, float* gradient);

 private:
  simd::RnnPass pass(const float* weights, const Group& group, Index kept_steps);

  RnnShape shape_;
  Array<float> work_, logits_;
};

// A row of logits a recording.
Matrix rnn_logits(const RnnShape& shape, const double* flat, const Recordings& recordings);

}  // namespace swarmfit
