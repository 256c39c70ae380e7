// Recurrent networks in float32, with one recording in each lane.
//
// A "row" is one number for each recording of a group. Recordings of a group end together. A
// step's input is a row a sensor and then a row that is 1 once the recording has begun; the bias is
// that row's weight, so the state stays 0 through the padding without any mask.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

enum class Cell { relu, tanh, lstm };

// The kernels' weights are U, b_h, W (each `units` wide), then V, b_y (each `classes` wide).
struct RnnShape {
  Index sensors, hidden, classes;
  Cell cell;

  // An LSTM's gates are input, forget, candidate and output, as in torch.
  Index units() const { return cell == Cell::lstm ? 4 * hidden : hidden; }
  Index inputs() const { return sensors + 1; }
  Index recurrent_offset() const { return inputs() * units(); }
  Index output_offset() const { return (inputs() + hidden) * units(); }
  Index size() const { return output_offset() + (hidden + 1) * classes; }
  // One step's state: h, the units, and an LSTM's c.
  Index state_rows() const { return hidden + units() + (cell == Cell::lstm ? hidden : 0); }
  // Rows of work space for a forward pass that keeps this many steps for a backward pass.
  Index work_rows(Index kept_steps) const { return (kept_steps + 2) * state_rows(); }
};

struct RnnPass {
  RnnShape shape;
  const float* weights;
  const float* x;
  Index steps;
  float* work;
  // A row a class.
  float* logits;
};

struct RnnKernels {
  // Recordings in a group.
  Index lanes;
  void (*forward)(const RnnPass&, bool keep_steps);
  // The same for a group of one recording, with the units in the lanes instead.
  void (*forward_one)(const RnnPass&);
  // The summed loss of the first `count` lanes. Each logit becomes its derivative times `scale`.
  double (*cross_entropy)(float* logits, Index classes, const Index* labels, Index count,
                          float scale);
  // After forward() with kept steps and cross_entropy(): adds to the gradient.
  void (*backward)(const RnnPass&, float* gradient);
};

SWARMFIT_KERNEL_TABLE(RnnKernels, rnn)

}  // namespace swarmfit::simd
