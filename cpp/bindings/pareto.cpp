#include "bindings/space.hpp"
#include "pareto/hypervolume.hpp"
#include "pareto/pareto_run.hpp"

namespace swarmfit::bindings {
namespace {

std::unique_ptr<ParetoRun> make_run(const Input<>& table, std::string method, Outputs outputs,
                                    std::optional<Index> population, std::optional<Index> max_evals,
                                    std::optional<double> max_time, std::vector<double> start,
                                    std::uint64_t seed, Index batch, Index max_points) {
  const RunSettings settings{.method = std::move(method),
                             .population = population,
                             .max_evals = max_evals,
                             .max_time = max_time,
                             .start = std::move(start),
                             .seed = seed,
                             .batch = batch,
                             .outputs = outputs};
  return std::make_unique<ParetoRun>(space_of(table), settings, max_points);
}

py::tuple outcome_of(const ParetoRun& search) {
  Front::Members front = run_native(1, [&] { return search.front().members(); });
  const Run& run = search.run();
  return py::make_tuple(to_numpy(std::move(front.points)), to_numpy(std::move(front.objectives)),
                        front.largest_violation, front.feasible, run.evaluations(),
                        run.iterations(), name_of(run.stop()));
}

}  // namespace

void register_pareto(py::module_ module) {
  module.def("hypervolume", [](const Input<>& values, const Input<>& reference) {
    const ConstView rows = view_of(values, "values");
    const auto corner = span_of(reference, "reference");
    return run_native(1, [&] { return hypervolume(rows, corner); });
  });

  py::classh<ParetoRun>(module, "Run")
      .def(py::init(&make_run))
      .def("advance",
           [](ParetoRun& search, Objective& objective, int threads, double pause_after) {
             run_native(threads, [&] { search.advance(objective, pause_after); });
           })
      .def("outcome", outcome_of);
}

}  // namespace swarmfit::bindings
