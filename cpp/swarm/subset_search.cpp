// A sweep flips each bit once and keeps what is no worse. When sweeps gain nothing, several bits
// flip together, mostly those whose own flips cost least. When that fails too, a kick starts anew.
#include "swarm/subset_search.hpp"

#include "base/indices.hpp"
#include "swarm/stepwise.hpp"
#include "swarm/subset.hpp"

namespace swarmfit {
namespace {

Index first_points(const Setup& setup) {
  return std::max({setup.batch, setup.starts.rows, std::min<Index>(setup.evaluations / 100, 8)});
}

class SubsetSearch final : public Stepwise {
 public:
  explicit SubsetSearch(const Setup& setup)
      : Stepwise(setup, first_points(setup)),
        space_(setup.space),
        batch_(setup.batch),
        swept_(points_.rows, kNone),
        costs_(dim_, 0),
        order_(index_range(dim_)) {
    // From sparse to dense, since nothing is known of the best size.
    for (Index i = 0; i < points_.rows; ++i) {
      const double density = (i + 0.5) / points_.rows;
      for (Index j = 0; j < dim_; ++j) points_[i][j] = density - random_.uniform();
    }
    copy(setup.starts, points_);
    for (Index i = 0; i < points_.rows; ++i) snap_subsets(space_, points_[i]);
  }

 private:
  enum class Phase { start, sweep, combine, kick };
  static constexpr Index kNone = -1;

  Index propose() override {
    if (phase_ == Phase::start) return points_.rows;
    std::ranges::fill(swept_, kNone);
    for (Index i = 0; i < batch_; ++i) {
      double* point = points_[i];
      std::ranges::copy(phase_ == Phase::kick ? home_ : point_, point);
      if (!merged_.empty()) {
        std::ranges::copy(std::exchange(merged_, {}), point);
      } else if (phase_ == Phase::kick) {
        kick(point);
      } else if (next_ < dim_) {
        flip(swept_[i] = order_[next_++], point);
      } else {
        combine(point);
      }
    }
    return batch_;
  }

  // From 0 to count - 1, with each order of magnitude as likely.
  Index small_number(Index count) {
    return std::min(count, Index(std::pow(count + 1, random_.uniform()))) - 1;
  }

  // A bit of the subset, probably a cheap one, that is as `set` says and has not been flipped yet.
  Index cheap_bit(const Subset& subset, bool set, const double* point) {
    choices_.clear();
    for (const Index j : order_) {
      const bool inside = j >= subset.first && j < subset.end();
      if (inside && is_set(point[j]) == set && point[j] == point_[j]) choices_.push_back(j);
    }
    if (choices_.empty()) return kNone;
    // Some are drawn evenly, since a flip that costs much alone may be just what another needs.
    const Index count = std::ssize(choices_);
    return choices_[random_.below(3) ? small_number(count) : random_.below(count)];
  }

  // It is a swap if the size is at its limit, or if `swaps`.
  void flip(Index j, double* point, bool swaps = false) {
    const Subset& subset = space_[j].subset;
    const bool adds = !is_set(point[j]);
    const Index size = std::count_if(point + subset.first, point + subset.end(), is_set);
    if (swaps || size == (adds ? subset.most : subset.fewest)) {
      const Index other = cheap_bit(subset, adds, point);
      if (other == kNone) return;
      point[other] = -point[other];
    }
    point[j] = -point[j];
  }

  void combine(double* point) {
    const auto any_cheap_bit = [&] {
      return cheap_bit(space_[random_.below(dim_)].subset, random_.below(2), point);
    };
    const bool swaps = random_.uniform() < 0.7;
    Index flips = swaps ? 1 : 1 + random_.below(2);
    while (random_.uniform() < 0.3) ++flips;
    for (Index k = 0; k < flips; ++k) {
      if (const Index j = any_cheap_bit(); j != kNone) flip(j, point, swaps && k == 0);
    }
  }

  void kick(double* point) {
    for (Index flips = 3 + small_number(dim_ / 2 + 1); flips > 0; --flips) {
      flip_bit(space_, random_.below(dim_), point, random_);
    }
  }

  bool learn(const Scores& scores) override {
    const Index best = std::ranges::min_element(scores.keys) - scores.keys.begin();
    const double key = scores.keys[best];
    const bool anew = phase_ == Phase::start || phase_ == Phase::kick;
    if (!anew) {
      note_costs(scores);
      merge_gains(scores, best);
      gained_ |= key < key_;
      failures_ = key < key_ ? 0 : failures_ + scores.size();
    }
    // A tie moves the point too, which lets it cross a plateau.
    if (anew || key <= key_) {
      point_.assign(points_[best], points_[best] + dim_);
      key_ = key;
    }
    if (phase_ == Phase::kick) {
      // The kicked bits come last, or the sweep would just undo the kick.
      for (Index j = 0; j < dim_; ++j) costs_[j] = point_[j] != home_[j];
    }
    if (key_ <= home_key_) {
      home_ = point_;
      home_key_ = key_;
    }
    // While combinations gain often, they are a better use of evaluations than a sweep.
    const bool stalls = phase_ == Phase::sweep ? next_ == dim_ : 2 * failures_ >= dim_;
    if (anew || (stalls && gained_)) {
      begin(Phase::sweep);
    } else if (phase_ == Phase::sweep && next_ == dim_) {
      begin(Phase::combine);
    } else if (phase_ == Phase::combine && failures_ >= patience()) {
      phase_ = Phase::kick;
    }
    return true;
  }

  // The best point so far deserves a longer look than one that a kick has led to.
  Index patience() const { return (key_ <= home_key_ ? 4 : 1) * dim_; }

  void begin(Phase phase) {
    phase_ = phase;
    next_ = phase == Phase::sweep ? 0 : dim_;
    gained_ = false;
    failures_ = 0;
    random_.shuffle(order_);
    std::ranges::stable_sort(order_, {}, [&](Index j) { return costs_[j]; });
  }

  // Flipping a bit back would cost what flipping it gained. Costs only order the moves, so it does
  // no harm that they are rough where keys stand for violations.
  void note_costs(const Scores& scores) {
    for (Index i = 0; i < scores.size(); ++i) {
      if (swept_[i] == kNone) continue;
      costs_[swept_[i]] = scores.keys[i] == key_ ? 0 : std::abs(scores.keys[i] - key_);
    }
  }

  // Where several points of a batch gain, the next batch tries all their changes at once.
  void merge_gains(const Scores& scores, Index best) {
    for (Index i = 0; i < scores.size(); ++i) {
      if (i == best || scores.keys[i] >= key_) continue;
      if (merged_.empty()) merged_.assign(points_[best], points_[best] + dim_);
      for (Index j = 0; j < dim_; ++j) {
        if (points_[i][j] != point_[j]) merged_[j] = points_[i][j];
      }
    }
    if (!merged_.empty()) snap_subsets(space_, merged_.data());
  }

  void exchange_own(Archive& archive) override {
    archive(phase_, point_, home_, merged_, key_, home_key_, swept_, costs_, order_, next_,
            failures_, gained_);
  }

  const Space space_;
  const Index batch_;

  Phase phase_ = Phase::start;
  std::vector<double> point_, home_, merged_;  // Kicks set out from home_, the best point.
  double key_ = INFINITY, home_key_ = INFINITY;
  std::vector<Index> swept_;  // The bit that each point of the batch tries, if it is in a sweep.
  std::vector<double> costs_;
  std::vector<Index> order_;  // The bits, cheapest first.
  Index next_ = 0, failures_ = 0;
  bool gained_ = false;
  std::vector<Index> choices_;
};

}  // namespace

std::unique_ptr<Optimizer> make_subset_search(const Setup& setup) {
  return std::make_unique<SubsetSearch>(setup);
}

}  // namespace swarmfit
