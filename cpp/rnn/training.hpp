// Mini-batch backpropagation through time, with Adam or SGD as torch defines them.
#pragma once

#include <cstdint>
#include <functional>

#include "rnn/network.hpp"
#include "steps/settings.hpp"

namespace swarmfit {

struct TrainingResult {
  Matrix weights;
  // One entry an epoch: the mean over its batches, and the loss on the validation recordings.
  std::vector<double> losses, validation_losses;
  // How often the run diverged and went back to its best weights.
  Index recoveries = 0;
};

class Trainer {
 public:
  // Reads epochs, batch_size, optimizer, learning_rate, momentum, weight_decay, schedule,
  // clip_norm and patience.
  explicit Trainer(const Settings& settings);

  // With `validation` recordings, which are not trained on, it stops early and keeps the weights
  // that did best on them. `report` gets each epoch's number and loss.
  TrainingResult train(const RnnShape& shape, std::span<const double> start,
                       const Recordings& recordings, std::vector<Index> training,
                       std::vector<Index> validation, std::uint64_t seed,
                       const std::function<void(Index, double)>& report) const;

 private:
  class Descent;

  // The share of the learning rate to use, this far through the run.
  double schedule(double progress) const;

  Index epochs_, batch_size_, patience_;
  bool adam_, cosine_;
  double learning_rate_, momentum_, weight_decay_, clip_norm_;
};

}  // namespace swarmfit
