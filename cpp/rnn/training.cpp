#include "rnn/training.hpp"

#include <cmath>
#include <numbers>
#include <optional>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/pool.hpp"
#include "base/random.hpp"
#include "rnn/loss.hpp"

namespace swarmfit {
namespace {

// The gradient of a batch. Its groups are dealt to a fixed number of parts, which threads share.
class BatchGradient {
 public:
  BatchGradient(const RnnShape& shape, const Recordings& recordings, Index batch_size)
      : recordings_(recordings), lanes_(simd::rnn().lanes) {
    constexpr Index kMostParts = 8;
    for (Index k = std::min(kMostParts, ceil_div(batch_size, lanes_)); k > 0; --k) {
      parts_.push_back({Workspace(shape), Array<float>(1, shape.size())});
    }
  }

  // Returns the summed loss; gradient() is then that of the mean.
  double compute(const float* weights, std::span<Index> batch) {
    const Index size = std::ssize(batch),
                used = std::min(std::ssize(parts_), ceil_div(size, lanes_));
    if (size > lanes_) recordings_.sort_by_length(batch);
    parallel_for(used, [&](Index k) {
      Part& part = parts_[k];
      fill(part.gradient, 0);
      part.loss = 0;
      for (Index first = k * lanes_; first < size; first += used * lanes_) {
        checkpoint();
        recordings_.pack(batch.subspan(first, std::min(lanes_, size - first)), lanes_, part.group);
        part.loss +=
            part.workspace.backpropagate(weights, part.group, 1.f / size, part.gradient.data);
      }
    });
    Part& total = parts_[0];
    for (Index k = 1; k < used; ++k) {
      total.loss += parts_[k].loss;
      for (Index j = 0; j < total.gradient.cols; ++j)
        total.gradient.data[j] += parts_[k].gradient.data[j];
    }
    return total.loss;
  }

  const float* gradient() const { return parts_[0].gradient.data; }

 private:
  struct Part {
    Workspace workspace;
    Array<float> gradient;
    Group group = {};
    double loss = 0;
  };

  const Recordings& recordings_;
  Index lanes_;
  std::vector<Part> parts_;
};

double norm(const float* x, Index size) {
  double sums[4] = {};
  for (Index j = 0; j < size; ++j) sums[j % 4] += double(x[j]) * x[j];
  return std::sqrt(sums[0] + sums[1] + sums[2] + sums[3]);
}

}  // namespace

// The optimiser's memory. Weight decay is decoupled from the gradient, as in AdamW.
class Trainer::Descent {
 public:
  Descent(const Trainer& settings, Index size)
      : settings_(&settings), moments_(Array<float>::filled(2, size, 0)) {}

  // Returns false, and moves nothing, if the gradient is not finite.
  bool step(float* __restrict weights, const float* __restrict gradient, double rate) {
    constexpr float kFirstDecay = 0.9f, kSecondDecay = 0.999f, kEpsilon = 1e-8f;
    const FlushDenormals flush;
    const Index size = moments_.cols;
    const double length = norm(gradient, size);
    if (!std::isfinite(length)) return false;
    const float clip = std::min(1.0, settings_->clip_norm_ / (length + 1e-6));
    const float kept = 1 - rate * settings_->weight_decay_, momentum = settings_->momentum_;
    float* __restrict first = moments_[0];
    float* __restrict second = moments_[1];
    if (!settings_->adam_) {
      for (Index j = 0; j < size; ++j) {
        first[j] = momentum * first[j] + clip * gradient[j];
        weights[j] = kept * weights[j] - float(rate) * first[j];
      }
      return true;
    }
    ++steps_;
    const float stride = rate / (1 - std::pow(0.9, steps_));
    const float unbias = 1 / std::sqrt(1 - std::pow(0.999, steps_));
    for (Index j = 0; j < size; ++j) {
      const float g = clip * gradient[j];
      first[j] = kFirstDecay * first[j] + 0.1f * g;
      second[j] = kSecondDecay * second[j] + 0.001f * g * g;
      weights[j] =
          kept * weights[j] - stride * first[j] / (std::sqrt(second[j]) * unbias + kEpsilon);
    }
    return true;
  }

 private:
  const Trainer* settings_;
  Array<float> moments_;
  Index steps_ = 0;
};

Trainer::Trainer(const Settings& settings)
    : epochs_(settings.integer("epochs", 0)),
      batch_size_(settings.integer("batch_size", 1)),
      patience_(settings.integer("patience", 1)),
      adam_(settings.option("optimizer", {"adam", "sgd"}) == 0),
      cosine_(settings.option("schedule", {"cosine", "constant"}) == 0),
      learning_rate_(settings.positive("learning_rate")),
      momentum_(settings.number("momentum")),
      weight_decay_(settings.number("weight_decay")),
      clip_norm_(settings.holds<std::monostate>("clip_norm") ? INFINITY
                                                             : settings.positive("clip_norm")) {
  if (momentum_ < 0 || momentum_ >= 1) settings.refuse("momentum", "at least 0 and below 1");
  if (weight_decay_ < 0) settings.refuse("weight_decay", "at least 0");
}

double Trainer::schedule(double progress) const {
  return cosine_ ? (1 + std::cos(std::numbers::pi * progress)) / 2 : 1;
}

TrainingResult Trainer::train(const RnnShape& shape, std::span<const double> start,
                              const Recordings& recordings, std::vector<Index> training,
                              std::vector<Index> validation, std::uint64_t seed,
                              const std::function<void(Index, double)>& report) const {
  constexpr Index kMostRecoveries = 12;
  const Index n = std::ssize(training), batch_size = std::min(batch_size_, n);
  require(std::ssize(start) == shape.size(), "this network has ", shape.size(), " weights, got ",
          start.size());
  const RnnLoss training_loss(shape, recordings, training);
  std::optional<RnnLoss> validation_loss;
  if (!validation.empty()) validation_loss.emplace(shape, recordings, std::move(validation));

  const Array<float> weights = to_kernel_order(shape, start.data());
  const double start_loss = training_loss.of_weights(weights.data);
  if (!std::isfinite(start_loss)) {
    throw NumericalFailure(
        "the network overflows before any training: scale X, or the start, down");
  }
  // Far above the start, the run has blown up even if its numbers are still finite.
  const double blown_up = 100 * (start_loss + std::log(shape.classes));
  const Array<float> best = Array<float>::copy_of(weights);
  double best_loss = validation_loss ? validation_loss->of_weights(weights.data) : start_loss;

  TrainingResult result;
  Random random(seed);
  BatchGradient batch(shape, recordings, batch_size);
  Descent descent(*this, shape.size());
  double rate = learning_rate_;
  const auto run_epoch = [&](Index epoch) {
    random.shuffle(training);
    double total = 0;
    for (Index first = 0; first < n; first += batch_size) {
      total += batch.compute(weights.data,
                             std::span(training).subspan(first, std::min(batch_size, n - first)));
      const double progress = (epoch + double(first) / n) / epochs_;
      if (!descent.step(weights.data, batch.gradient(), rate * schedule(progress)))
        return double(NAN);
    }
    return total / n;
  };

  for (Index epoch = 0, stale = 0; epoch < epochs_ && stale < patience_;) {
    const double loss = run_epoch(epoch);
    // An epoch's own loss comes before its last step, so it cannot vouch for the weights. A pass
    // to do so costs a third of an epoch, and is made only now and then.
    const bool checked = validation_loss || epoch % 16 == 15 || epoch + 1 == epochs_;
    const double now =
        !checked ? loss
                 : (validation_loss ? *validation_loss : training_loss).of_weights(weights.data);
    if (!(loss < blown_up) || !(validation_loss ? std::isfinite(now) : now < blown_up)) {
      if (++result.recoveries > kMostRecoveries) {
        throw NumericalFailure(join("training diverged at every learning_rate from ",
                                    learning_rate_, " down to ", rate,
                                    ": scale X, or set clip_norm"));
      }
      copy(best, weights);
      descent = Descent(*this, shape.size());
      rate /= 4;
      continue;
    }
    result.losses.push_back(loss);
    if (checked && now < best_loss) {
      best_loss = now;
      copy(weights, best);
      stale = 0;
    } else if (validation_loss) {
      ++stale;
    }
    if (validation_loss) result.validation_losses.push_back(now);
    if (report) report(epoch + 1, loss);
    // A run that ends far worse than it once was gives way to its best.
    if (++epoch == epochs_ && now > 2 * best_loss + 0.1) copy(best, weights);
  }
  result.weights = to_flat_order(shape, validation_loss ? best.data : weights.data);
  return result;
}

}  // namespace swarmfit
