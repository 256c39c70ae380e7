#include "pareto/pareto_run.hpp"

#include "base/error.hpp"
#include "pareto/evolution.hpp"
#include "swarm/distinct.hpp"

namespace swarmfit {
namespace {

std::unique_ptr<Optimizer> make_method(const Setup& setup, const std::string& name) {
  require(name == "auto" || name == "nsga2", "method must be 'auto' or 'nsga2', got '", name, "'");
  auto method = name == "auto" ? make_adaptive_evolution(setup) : make_nsga2(setup);
  if (!is_countable(setup.space)) return method;
  Setup unfilled = setup;  // The first point must stay alone in its batch.
  unfilled.batch = 1;
  return without_repeats(unfilled, std::move(method));
}

RunSettings with_own_methods(RunSettings settings) {
  settings.make_method = make_method;
  return settings;
}

class Archiving final : public Objective {
 public:
  Archiving(Objective& objective, Front& front) : objective_(objective), front_(front) {}

  void evaluate(ConstView points, MatrixView values) override {
    objective_.evaluate(points, values);
    front_.add(points, values);
  }

 private:
  Objective& objective_;
  Front& front_;
};

}  // namespace

ParetoRun::ParetoRun(const Space& space, const RunSettings& settings, Index max_points)
    : run_(space, with_own_methods(settings)),
      front_(std::ssize(space), settings.outputs, max_points) {}

void ParetoRun::advance(Objective& objective, double pause_after) {
  Archiving archiving(objective, front_);
  run_.advance(archiving, pause_after);
}

}  // namespace swarmfit
