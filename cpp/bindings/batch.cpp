#include "swarm/batch.hpp"

#include "bindings/space.hpp"

namespace swarmfit::bindings {
namespace {

template <class T>
py::bytes bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// The finished runs as rows of a sweep, and the id and seed of each run that failed.
py::tuple take(Batch& batch) {
  py::list rows, failed;
  const py::float_ no_violation(0.0);
  for (const Batch::Outcome& run : batch.take()) {
    if (run.failed) {
      failed.append(py::make_tuple(run.id, run.seed));
    } else {
      rows.append(py::make_tuple(run.id, run.seed, run.value, run.evaluations, run.seconds,
                                 bytes_of(run.point), bytes_of(run.curve_evaluations),
                                 bytes_of(run.curve_values), no_violation, py::none()));
    }
  }
  return py::make_tuple(rows, failed);
}

void add(Batch& batch, Objective& objective, Index id, const Input<>& table, std::string method,
         OptionValues options, std::optional<Index> population, Index max_evals,
         std::optional<double> max_time, std::optional<double> target, Index curve_points,
         std::vector<std::uint64_t> seeds) {
  batch.add({id,
             &objective,
             space_of(table),
             {.method = std::move(method),
              .options = std::move(options),
              .population = population,
              .max_evals = max_evals,
              .max_time = max_time,
              .target = target},
             curve_points,
             std::move(seeds)});
}

}  // namespace

void register_batch(py::module_ module) {
  module.def("curve_positions", curve_positions);
  py::classh<Batch>(module, "Batch")
      .def(py::init<>())
      .def("add", add, py::keep_alive<1, 2>())
      .def("work", &Batch::work, py::call_guard<py::gil_scoped_release>())
      .def("cancel", &Batch::cancel)
      .def("take", take);
}

}  // namespace swarmfit::bindings
