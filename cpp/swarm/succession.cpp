#include "swarm/succession.hpp"

#include "swarm/axis_search.hpp"
#include "swarm/bfgs.hpp"
#include "swarm/cmaes.hpp"
#include "swarm/mutation.hpp"
#include "swarm/sample.hpp"
#include "swarm/sqp.hpp"

namespace swarmfit {

Succession::Succession(const Setup& setup, Index first_points)
    : space_(setup.space),
      setup_{space_, {}, setup.evaluations, setup.seed, setup.starts, setup.batch, setup.outputs},
      dim_(std::ssize(space_)),
      random_(setup.seed),
      stage_{.kind = Stage::sample, .population = first_points} {
  setup_.seed = random_.bits();
  search_ = make_stage();
}

std::unique_ptr<Optimizer> Succession::make_stage() const {
  const Origin origin{origin_, stage_.kick > 0 ? NAN : outcome_.rival, stage_.reach,
                      stage_.kick > 0 ? outcome_.rival : INFINITY, stage_.logarithmic};
  switch (stage_.kind) {
    case Stage::sample:
      return make_sample(setup_, stage_.population);
    case Stage::descent:
      if (setup_.outputs.constraints() > 0 && dim_ <= kLargestFullCovariance)
        return make_sqp(setup_, origin);
      return std::make_unique<Descent>(setup_, origin);
    case Stage::axes:
      return make_axis_search(setup_, origin);
    case Stage::evolution:
      return make_cmaes(setup_, origin, stage_.population, stage_.diagonal);
    case Stage::mutation:
      return make_mutation(setup_, origin);
    case Stage::differential:
      break;
  }
  Setup own = setup_;
  own.evaluations = stage_.allowance;
  own.population = stage_.population;
  own.starts = {origin_.data(), 1, dim_};
  return make_optimizer("jso", own, {});
}

void Succession::begin_next() {
  stage_ = after(stage_, outcome_);
  outcome_ = {.rival = best_key_};
  origin_ = best_;
  for (Index j = 0; j < dim_ && stage_.kick > 0; ++j) {
    const double lo = space_[j].search_lo(), hi = space_[j].search_hi();
    const double moved = stage_.kick >= 1 ? lo + (hi - lo) * (0.5 + 0.4 * random_.uniform(-1, 1))
                                          : origin_[j] + stage_.kick * (hi - lo) * random_.normal();
    // Reflected, since a wall is a poor place to start.
    origin_[j] = std::clamp(2 * std::clamp(moved, lo, hi) - moved, lo, hi);
  }
  setup_.starts = {};
  setup_.seed = random_.bits();
  search_ = make_stage();
}

Rows Succession::ask(Index most, double progress) {
  progress_ = progress;
  if (std::exchange(over_, false)) begin_next();
  const double own_progress = double(outcome_.evaluations) / std::max<Index>(stage_.allowance, 1);
  return asked_ = search_->ask(most, std::min(own_progress, 1.0));
}

bool Succession::tell(const Scores& scores) {
  const Index best = std::ranges::min_element(scores.keys) - scores.keys.begin();
  if (scores.keys[best] < best_key_ || best_.empty()) {
    best_key_ = scores.keys[best];
    best_.assign(asked_[best], asked_[best] + dim_);
  }
  asked_ = {};
  outcome_.key = std::min(outcome_.key, scores.keys[best]);
  outcome_.evaluations += scores.size();
  const bool ended = search_->tell(scores);
  over_ = ended && (search_->finished() || outcome_.evaluations >= stage_.allowance);
  return ended;
}

Population Succession::population() const { return search_->population(); }

void Succession::exchange(Archive& archive) {
  archive(random_, setup_.seed, best_key_, best_, origin_, progress_, stage_, outcome_, over_);
  exchange_own(archive);
  exchange_asked(archive);
  if (archive.restoring() && !origin_.empty()) {
    setup_.starts = {};
    search_ = make_stage();
  }
  search_->exchange(archive);
}

void Succession::exchange_asked(Archive& archive) {
  std::vector<double> points;
  for (const double* row : asked_) points.insert(points.end(), row, row + dim_);
  archive(points);
  if (!archive.restoring()) return;
  restored_ = std::move(points);
  for (Index i = 0; i < std::ssize(restored_); i += dim_) restored_rows_.push_back(&restored_[i]);
  asked_ = restored_rows_;
}

}  // namespace swarmfit
