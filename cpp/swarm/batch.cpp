#include "swarm/batch.hpp"

#include <utility>

#include "base/pool.hpp"
#include "swarm/compiled_objective.hpp"

namespace swarmfit {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::vector<Index> curve_positions(Index count, Index most) {
  require(count >= 0 && most >= 2, "a curve needs room for 2 points, got ", most);
  std::vector<Index> positions(std::min(count, most));
  const Index last = std::ssize(positions) - 1;
  for (Index i = 1; i <= last; ++i) positions[i] = i * (count - 1) / last;
  return positions;
}

void Batch::add(Group group) {
  starts_.push_back(starts_.back() + std::ssize(group.seeds));
  groups_.push_back(std::move(group));
}

Batch::Outcome Batch::make_run(const Group& group, std::uint64_t seed) {
  const auto started = Clock::now();
  RunSettings settings = group.settings;
  settings.seed = seed;
  Run run(group.space, settings);
  if (const auto* compiled = dynamic_cast<CompiledObjective*>(group.objective)) {
    CompiledObjective own = *compiled;
    run.advance(own);
  } else {
    run.advance(*group.objective);
  }
  Outcome outcome{.id = group.id,
                  .seed = seed,
                  .value = run.best_value(),
                  .evaluations = run.evaluations(),
                  .seconds = Seconds(Clock::now() - started).count(),
                  .point = {run.best_point().begin(), run.best_point().end()}};
  const auto history = run.history();
  const auto positions = curve_positions(std::ssize(history), group.curve_points);
  outcome.curve_evaluations.reserve(positions.size());
  outcome.curve_values.reserve(positions.size());
  for (const Index position : positions) {
    outcome.curve_evaluations.push_back(history[position].evaluations);
    outcome.curve_values.push_back(history[position].best);
  }
  return outcome;
}

void Batch::work(int threads) {
  const Call call(threads, [this] {
    if (cancelled_) throw Cancelled();
  });
  const auto task = [&](Index i) {
    const Index position = std::ranges::upper_bound(starts_, i) - starts_.begin() - 1;
    const Group& group = groups_[position];
    Outcome outcome{.id = group.id, .seed = group.seeds[i - starts_[position]], .failed = true};
    try {
      outcome = make_run(group, outcome.seed);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception&) {
      // It stays marked as failed, and the other runs go on.
    }
    const std::lock_guard lock(mutex_);
    finished_.push_back(std::move(outcome));
  };
  try {
    parallel_for(starts_.back(), task);
  } catch (const Cancelled&) {
    // What has finished can still be taken.
  }
}

std::vector<Batch::Outcome> Batch::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(finished_, {});
}

}  // namespace swarmfit
