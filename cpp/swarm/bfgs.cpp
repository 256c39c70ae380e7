#include "swarm/bfgs.hpp"

namespace swarmfit {
namespace {

constexpr double kRounding = 2.2e-16;
// A batch of differences holds at most about this many numbers.
constexpr Index kBatchNumbers = 1 << 18;

Index most_points(const Setup& setup) {
  const Index dim = std::ssize(setup.space);
  return std::max(setup.batch, std::min(2 * dim, std::max<Index>(64, kBatchNumbers / dim)));
}

double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace

Descent::Descent(const Setup& setup, const Origin& origin)
    : Stepwise(setup, most_points(setup)),
      real_(real_variables(setup.space)),
      count_(std::ssize(real_)),
      batch_(setup.batch),
      reach_(origin.reach),
      rival_(origin.rival),
      logarithmic_(origin.logarithmic),
      curvature_(Curvature::make(count_)),
      point_(origin.point.begin(), origin.point.end()),
      value_(origin.key),
      central_(2 * count_ <= batch_),
      slopes_(count_),
      move_(count_),
      step_(count_),
      trials_(batch_),
      held_(count_) {
  if (std::isfinite(value_) && count_ > 0) begin_slopes();
}

bool Descent::place(Curvature::Direction direction, double multiple, double* out) const {
  std::ranges::copy(point_, out);
  bool inside = true;
  for (std::size_t i = 0; i < direction.components.size(); ++i) {
    const Index j = real_[direction.first + i];
    const double share = multiple * direction.components[i];
    const double free = point_[j] + (logarithmic_ ? point_[j] * std::expm1(std::min(5 * share, 9.0))
                                                  : share * width_[j]);
    out[j] = clip(j, free);
    inside &= out[j] == free;
  }
  return inside;
}

Index Descent::propose() {
  if (phase_ == Phase::start) {
    std::ranges::copy(point_, points_[0]);
    return 1;
  }
  if (phase_ == Phase::line) {
    line_.propose(trials_);
    for (Index i = 0; i < batch_; ++i) place({0, step_}, trials_[i], points_[i]);
    return batch_;
  }
  const Index count = std::min(points_.rows, std::ssize(probes_) - probed_);
  for (Index i = 0; i < count; ++i) {
    const Index probe = probed_ + i;
    place(curvature_->direction(probe % count_), probes_[probe].at, points_[i]);
  }
  return count;
}

bool Descent::learn(const Scores& scores) {
  if (phase_ == Phase::start) {
    value_ = scores.keys[0];
    finished_ = value_ == INFINITY || count_ == 0;
    if (!finished_) begin_slopes();
    return finished_;
  }
  if (phase_ == Phase::line) {
    if (!line_.learn(trials_, scores.keys)) return false;
    end_line();
    return true;
  }
  for (const double key : scores.keys) probes_[probed_++].value = key;
  if (probed_ < std::ssize(probes_)) return false;
  take_slopes();
  if (begin_line()) return false;
  stall();
  return true;
}

void Descent::begin_slopes() {
  std::vector<char> on_wall(count_);
  for (Index i = 0; i < count_; ++i) {
    on_wall[i] = point_[real_[i]] == lo_[real_[i]] || point_[real_[i]] == hi_[real_[i]];
  }
  if (curvature_->isolate(on_wall)) compares_ = false;
  phase_ = Phase::slopes;
  probes_.resize((1 + central_) * count_);
  probed_ = 0;
  for (Index k = 0; k < count_; ++k) plan_probes(k);
}

// A direction has about unit curvature, so a probe of length t raises the value by t^2 / 2. Forward
// probes keep that far below the next gain. Central ones can afford to be long, which gets them
// past noise.
void Descent::plan_probes(Index k) {
  const Curvature::Direction direction = curvature_->direction(k);
  const double noise = std::sqrt(kRounding * std::abs(value_)), move = std::sqrt(gain_);
  const double longest = (central_ ? 1e-3 : 1e-8) / largest_size(direction.components);
  const double wanted =
      central_ ? std::max(0.1 * move, 100 * noise) : std::max(1e-4 * move, 3 * noise);
  double length = std::isnan(gain_) ? longest : std::min(wanted, longest);
  std::vector<double> scratch(dim_);
  const bool forward = place(direction, length, scratch.data());
  const bool backward = place(direction, -length, scratch.data());
  if (!forward) length = -length;
  probes_[k].at = length;
  if (central_) probes_[count_ + k].at = forward && backward ? -length : 2 * length;
  held_[k] = forward == backward ? 0 : 1;
}

void Descent::take_slopes() {
  std::vector<double> slopes(count_), bends(count_), change(count_);
  for (Index k = 0; k < count_; ++k) {
    const Knot a = probes_[k];
    slopes[k] = (a.value - value_) / a.at;
    if (central_) {
      const Knot b = probes_[count_ + k];
      const double other = (b.value - value_) / b.at;
      bends[k] = 2 * (slopes[k] - other) / (a.at - b.at);
      if (std::isfinite(bends[k])) {
        slopes[k] -= bends[k] * a.at / 2;
      } else if (std::isfinite(other)) {
        slopes[k] = other;
      }
    }
    if (!std::isfinite(slopes[k])) slopes[k] = 0;
    // Beside a wall, only the side that was probed is open.
    held_[k] = held_[k] && slopes[k] * a.at >= 0;
    change[k] = slopes[k] - slopes_[k];
  }
  if (compares_) {
    curvature_->update(move_, change, slopes);
  } else {
    // The first guess at the curvature is far too low: BFGS mends that much sooner than too high.
    // With many variables it is less so, since each direction takes an iteration to mend.
    const double first = std::sqrt(2e4 / largest_size(slopes)) / count_;
    for (Index k = 0; k < count_; ++k) {
      const double factor = bends[k] > 0 ? 1 / std::sqrt(bends[k]) : std::isnan(gain_) ? first : 1;
      if (!(factor > 0 && factor < INFINITY) || factor == 1) continue;
      curvature_->rescale(k, factor);
      slopes[k] *= factor;
    }
  }
  slopes_ = slopes;
}

bool Descent::begin_line() {
  curvature_->solve(slopes_, held_, move_);
  std::ranges::fill(step_, 0);
  double slope = 0;
  for (Index k = 0; k < count_; ++k) {
    const auto [first, components] = curvature_->direction(k);
    for (std::size_t i = 0; i < components.size(); ++i)
      step_[first + i] += move_[k] * components[i];
    slope += move_[k] * slopes_[k];
  }
  const double size = largest_size(step_);
  if (!(slope < 0 && slope > -INFINITY && size > 0 && size < INFINITY)) return false;
  if (-slope < kRounding * std::abs(value_)) return false;
  double first = std::min(1.0, reach_ / size);
  if (gain_ > 0) first = std::min(first, 4 * gain_ / -slope);
  line_.begin(value_, slope, first);
  phase_ = Phase::line;
  return true;
}

void Descent::end_line() {
  const auto [length, value] = line_.best();
  if (length == 0) return stall();
  std::vector<double> next(dim_);
  compares_ = place({0, step_}, length, next.data());
  for (double& multiple : move_) multiple *= length;
  point_ = next;
  gain_ = std::exchange(value_, value) - value;
  recent_gain_ = gain_ + (recent_gain_ > 0 ? 0.5 * recent_gain_ : 0);
  // At this rate it would never catch up.
  if (value_ - rival_ > 200 * recent_gain_) finished_ = true;
  if (gain_ <= 4 * kRounding * std::abs(value_) || length * largest_size(step_) < kRounding)
    return stall();
  if (compares_ && !line_.kept_promise()) return stall();
  stalls_ = 0;
  begin_slopes();
}

void Descent::stall() {
  if (++stalls_ >= 2) finished_ = true;
  central_ = true;
  compares_ = false;
  begin_slopes();
}

void Descent::exchange_own(Archive& archive) {
  curvature_->exchange(archive);
  line_.exchange(archive);
  archive(phase_, point_, value_, gain_, recent_gain_, central_, stalls_, probes_, probed_, slopes_,
          move_, step_, trials_, compares_, held_);
}

}  // namespace swarmfit
