#include "bindings/space.hpp"
#include "swarm/lockstep.hpp"

namespace swarmfit::bindings {
namespace {

// A method written in Python. `ask(most)` returns rows in the box; `tell(values)` takes an array.
class PythonOptimizer final : public Optimizer {
 public:
  PythonOptimizer(py::object method, Index dim) : method_(std::move(method)), dim_(dim) {}

  Rows ask(Index most, double) override {
    const py::gil_scoped_acquire held;
    points_ = Matrix::copy_of(view_of(Input<>(method_.attr("ask")(most)), "the batch"));
    require(points_.rows > 0 && points_.cols == dim_, "the batch has the wrong shape");
    rows_.resize(points_.rows);
    for (Index i = 0; i < points_.rows; ++i) rows_[i] = points_[i];
    return rows_;
  }

  bool tell(const Scores& scores) override {
    const py::gil_scoped_acquire held;
    method_.attr("tell")(py::array_t<double>(scores.size(), scores.keys.data()));
    return true;
  }

 private:
  py::object method_;
  Index dim_;
  Matrix points_;
  std::vector<const double*> rows_;
};

std::unique_ptr<Run> make_run(const Input<>& table, py::object method, OptionValues options,
                              std::optional<Index> population, std::optional<Index> max_evals,
                              std::optional<Index> max_iter, std::optional<double> max_time,
                              std::optional<double> target, std::vector<double> start,
                              bool maximize, std::uint64_t seed, Index batch,
                              std::optional<Outputs> outputs) {
  Space space = space_of(table);
  const bool named = py::isinstance<py::str>(method);
  auto own = named ? nullptr : std::make_unique<PythonOptimizer>(method, std::ssize(space));
  const RunSettings settings{named ? method.cast<std::string>() : "",
                             std::move(options),
                             population,
                             max_evals,
                             max_iter,
                             max_time,
                             target,
                             std::move(start),
                             maximize,
                             seed,
                             batch,
                             outputs.value_or(Outputs{})};
  return std::make_unique<Run>(std::move(space), settings, std::move(own));
}

py::tuple history_of(const Run& run) {
  const auto entries = run.history();
  py::array_t<double> best(entries.size());
  py::array_t<Index> evaluations(entries.size());
  std::ranges::transform(entries, best.mutable_data(), &History::Entry::best);
  std::ranges::transform(entries, evaluations.mutable_data(), &History::Entry::evaluations);
  return py::make_tuple(best, evaluations);
}

// All that a result shows, since a call for each part would outlast a short run.
py::tuple outcome_of(const Run& run) {
  const py::tuple history = history_of(run);
  auto [members, values] = run.population();
  return py::make_tuple(copy_to_numpy(run.best_point()), run.best_value(), run.evaluations(),
                        run.iterations(), name_of(run.stop()), history[0], history[1],
                        to_numpy(std::move(members)), copy_to_numpy(values), run.best_violation(),
                        run.feasible());
}

// The table of a space with these (lo, hi) pairs, or None unless all are in order and in range.
py::object plain_table(const Input<>& pairs, double largest) {
  if (pairs.ndim() != 2 || pairs.shape(0) == 0 || pairs.shape(1) != 2) return py::none();
  py::array_t<double> table({pairs.shape(0), Index(4)});
  for (Index j = 0; j < pairs.shape(0); ++j) {
    const double lo = pairs.data()[2 * j], hi = pairs.data()[2 * j + 1];
    if (!(-largest <= lo && lo <= hi && hi <= largest)) return py::none();
    std::ranges::copy(std::array{double(Dimension::plain), lo, hi, 1.0},
                      table.mutable_data() + 4 * j);
  }
  return table;
}

}  // namespace

void register_swarm(py::module_ module) {
  register_swarm_objectives(module);
  module.def("method_names", method_names);
  module.def("plain_table", plain_table);
  module.attr("PLAIN") = int(Dimension::plain);
  module.attr("REAL") = int(Dimension::real);
  module.attr("LOGARITHMIC") = int(Dimension::logarithmic);
  module.attr("DISCRETE") = int(Dimension::discrete);
  module.attr("BIT") = kBit;

  py::classh<Run>(module, "Run")
      .def(py::init(&make_run))
      .def("advance",
           [](Run& run, Objective& objective, int threads, double pause_after) {
             run_native(threads, [&] { run.advance(objective, pause_after); });
           })
      .def("ask", [](Run& run) { return to_numpy(Matrix::copy_of(run.ask())); })
      .def("tell", [](Run& run, const Input<>& values) { run.tell(view_of(values, "values")); })
      .def_property_readonly("done", &Run::done)
      .def_property_readonly("progress", &Run::progress)
      .def_property_readonly("evaluations", &Run::evaluations)
      .def_property_readonly("best_value", &Run::best_value)
      .def("best_point", [](const Run& run) { return copy_to_numpy(run.best_point()); })
      .def("history", history_of)
      .def("outcome", outcome_of)
      .def("save",
           [](Run& run) {
             Archive archive;
             run.exchange(archive);
             return py::bytes(archive.bytes());
           })
      .def("restore", [](Run& run, std::string_view saved) {
        Archive archive(saved);
        run.exchange(archive);
      });

  module.def("advance_together", [](const std::vector<Run*>& runs, Objective& objective,
                                    int threads, double pause_after) {
    require(std::ranges::count(runs, nullptr) == 0, "runs must not hold None");
    run_native(threads, [&] { advance_together(runs, objective, pause_after); });
  });
}

}  // namespace swarmfit::bindings
