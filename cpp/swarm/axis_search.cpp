// Brent-STEP on each axis (Baudiš and Pošík 2015): refine any dip whose parabola promises a new
// best, and otherwise halve the interval where a new best needs the least curvature.
#include "swarm/axis_search.hpp"

#include <array>

#include "swarm/line_search.hpp"

namespace swarmfit {
namespace {

constexpr Index kMostKnots = 256;

// What is known of the function along one axis, at shares of the width.
struct Profile {
  std::vector<Knot> knots;
  Knot best;

  void add(Knot knot) {
    knots.insert(std::ranges::upper_bound(knots, knot.at, {}, &Knot::at), knot);
    if (knot.value < best.value) best = knot;
  }

  // The share to try next, or NaN. `cell` is as in Stepwise, and `least` a gain worth having.
  double next(double cell, double least) const {
    const auto snapped = [&](double at) {
      return cell > 0 ? (std::min(std::floor(at / cell), std::round(1 / cell) - 1) + 0.5) * cell
                      : at;
    };
    const auto is_new = [&](double at) {
      const auto after = std::ranges::lower_bound(knots, at - 1e-15, {}, &Knot::at);
      return after == knots.end() || after->at > at + 1e-15;
    };
    for (const double end : {snapped(0), snapped(1)}) {
      if (is_new(end)) return end;
    }
    const Index count = std::ssize(knots);
    Knot dip{NAN, best.value - least};
    for (Index i = 1; i + 1 < count && count % 5 != 0; ++i) {
      if (knots[i].value > std::min(knots[i - 1].value, knots[i + 1].value)) continue;
      const Knot vertex = vertex_of(knots[i - 1], knots[i], knots[i + 1]);
      if (!(vertex.value < dip.value)) continue;
      // Parabolas creep where one side of the dip is far longer, so that side is cut short first.
      const double left = knots[i].at - knots[i - 1].at, right = knots[i + 1].at - knots[i].at;
      const bool lopsided = std::max(left, right) > 4 * std::min(left, right);
      const double far = knots[i].at + std::copysign(std::sqrt(left * right) * 0.5, right - left);
      const double at = lopsided && count % 3 == 0 ? far : vertex.at;
      if (is_new(snapped(at))) dip = {at, vertex.value};
    }
    if (!std::isnan(dip.at)) return snapped(dip.at);

    double worst = best.value;
    for (const Knot knot : knots)
      worst = knot.value < INFINITY ? std::max(worst, knot.value) : worst;
    const double goal = best.value - least - 1e-3 * std::pow(0.1, count % 3) * (worst - best.value);
    const auto root = [&](Knot knot) { return std::sqrt(std::min(knot.value, worst) - goal); };
    Knot easiest{NAN, INFINITY};
    for (Index i = 1; i < count; ++i) {
      const double gap = knots[i].at - knots[i - 1].at;
      if (gap < 1.5 * cell + 1e-14) continue;
      const double difficulty = (root(knots[i - 1]) + root(knots[i])) / gap;
      if (difficulty < easiest.value) easiest = {knots[i].at - gap / 2, difficulty};
    }
    return snapped(easiest.at);
  }
};

class AxisSearch final : public Stepwise {
 public:
  AxisSearch(const Setup& setup, const Origin& origin)
      : Stepwise(setup, std::max<Index>({kTestPoints, setup.batch,
                                         1 + std::min<Index>(std::ssize(setup.space), 64)})),
        point_(origin.point.begin(), origin.point.end()),
        value_(origin.key),
        profiles_(dim_) {
    for (Index j = 0; j < dim_; ++j) {
      const double share = width_[j] > 0 ? (point_[j] - lo_[j]) / width_[j] : 0;
      profiles_[j] = {{{share, 0}}, {share, 0}};
    }
  }

 private:
  static constexpr Index kTestPoints = 5;

  struct Trial {
    Index axis;
    double share;
  };

  double coordinate(Index j, double share) const { return clip(j, lo_[j] + share * width_[j]); }

  // A far point, and two ways to mix it with ours, each with its complement.
  Index propose_test() {
    for (Index j = 0; j < dim_; ++j) {
      const double far = points_[0][j] = coordinate(j, random_.uniform());
      for (const Index row : {1, 3}) {
        const bool side = j < 2 ? j : random_.below(2);
        points_[row + side][j] = far;
        points_[row + !side][j] = point_[j];
      }
    }
    return kTestPoints;
  }

  // Over a sum, the two halves of a move add up to the whole.
  bool is_separable(std::span<const double> keys) const {
    return std::ranges::all_of(std::array{1, 3}, [&](Index row) {
      const double whole = keys[0] - value_, a = keys[row] - value_, b = keys[row + 1] - value_;
      const double size = std::abs(a) + std::abs(b);
      return size < INFINITY && std::abs(a + b - whole) <= 1e-9 * size + 1e-14 * std::abs(value_);
    });
  }

  // The point that joins the best of every axis if it is new, then one move from it an axis.
  Index propose() override {
    if (!tested_) return propose_test();
    trials_.clear();
    Index count = 0;
    if (std::isnan(value_)) std::ranges::copy(point_, points_[count++]);
    for (Index seen = 0; seen < dim_ && count < points_.rows; ++seen) {
      const Index j = axis_;
      axis_ = (axis_ + 1) % dim_;
      rounds_ += axis_ == 0;
      const double share = width_[j] > 0 ? profiles_[j].next(cell_[j], least_gain_) : NAN;
      if (std::isnan(share)) continue;
      trials_.push_back({j, share});
      std::ranges::copy(point_, points_[count]);
      points_[count++][j] = coordinate(j, share);
    }
    if (trials_.empty() || rounds_ >= kMostKnots || rounds_ > last_gain_ + 60) {
      finished_ = true;
      trials_.clear();
      std::ranges::copy(point_, points_[0]);
      return 1;
    }
    return count;
  }

  bool learn(const Scores& scores) override {
    if (!std::exchange(tested_, true)) {
      finished_ = dim_ > 1 && !is_separable(scores.keys);
      return true;
    }
    if (std::isnan(value_)) value_ = scores.keys[0];
    if (value_ == INFINITY) return finished_ = true;
    const double base = value_;
    least_gain_ = 1e-15 * std::abs(base);
    const auto keys = scores.keys.last(trials_.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto [j, share] = trials_[i];
      Profile& profile = profiles_[j];
      const double gain = base - keys[i];
      profile.add({share, -gain});
      if (!(gain > 0)) continue;
      // Values stay relative to the best, where they need all their digits.
      for (Knot& knot : profile.knots) knot.value += gain;
      profile.best.value = 0;
      point_[j] = coordinate(j, share);
      value_ = NAN;
      if (gain > 1e3 * least_gain_) last_gain_ = rounds_;
    }
    return true;
  }

  void exchange_own(Archive& archive) override {
    archive(point_, value_, trials_, tested_, axis_, rounds_, last_gain_, least_gain_);
    for (Profile& profile : profiles_) archive(profile.knots, profile.best);
  }

  std::vector<double> point_;
  double value_;  // NaN after a move, until the point has been scored.
  std::vector<Profile> profiles_;
  std::vector<Trial> trials_;
  bool tested_ = false;
  Index axis_ = 0, rounds_ = 0, last_gain_ = 0;
  double least_gain_ = 0;
};

}  // namespace

std::unique_ptr<Optimizer> make_axis_search(const Setup& setup, const Origin& origin) {
  return std::make_unique<AxisSearch>(setup, origin);
}

}  // namespace swarmfit
