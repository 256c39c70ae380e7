#include "bindings/steps.hpp"
#include "models/distances.hpp"
#include "search/cross_validation.hpp"
#include "search/ridge_path.hpp"

namespace swarmfit::bindings {
namespace {

// Calls score(points), which returns each point's scores, its other scores and its error message.
class PythonScorer : public TrialScorer {
 public:
  explicit PythonScorer(py::function score) : score_(std::move(score)) {}

  void score(std::span<Trial> trials) override {
    const py::gil_scoped_acquire held;
    py::list points;
    for (const Trial& trial : trials) points.append(trial.point);
    const auto results =
        score_(points)
            .cast<std::vector<std::tuple<std::vector<double>, std::vector<double>, std::string>>>();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      std::tie(trials[i].scores, trials[i].other_scores, trials[i].error) = results.at(i);
    }
  }

 private:
  py::function score_;
};

Knob make_knob(const std::string& setting, Index dimension, const py::list& items) {
  Knob knob{setting, dimension, {}};
  for (const py::handle item : items) knob.items.push_back(to_setting(setting, item));
  return knob;
}

std::unique_ptr<CrossValidation> make_cross_validation(
    const Input<>& x, bool recordings, const TargetArrays& y,
    const std::vector<std::pair<Input<Index>, Input<Index>>>& splits, std::vector<Slot> slots,
    const std::vector<std::string>& metrics, double loss_weight, const Input<>& score_weights,
    const Input<>& transformer_weights, std::vector<Index> bit_of_column) {
  const Samples samples{view_of(x, "X"), recordings};
  std::vector<FoldRows> folds;
  for (const auto& split : splits) {
    const auto train = span_of(split.first, "a split"), test = span_of(split.second, "a split");
    folds.push_back({{train.begin(), train.end()}, {test.begin(), test.end()}});
  }
  const Index count = samples.count();
  Scoring scoring{{}, loss_weight, per_row(score_weights, count, "sample_weight")};
  for (const std::string& name : metrics) scoring.metrics.push_back(&find_metric(name));
  return std::make_unique<CrossValidation>(
      samples, to_targets(y, count), std::move(folds), std::move(slots), std::move(scoring),
      per_row(transformer_weights, count, "sample_weight"), std::move(bit_of_column));
}

py::array distances_of(const Input<>& x, int threads) {
  const ConstView rows = view_of(x, "X");
  require(rows.rows > 0 && rows.cols > 0, "X is empty");
  return to_numpy(run_native(threads, [&] { return relative_distances(rows); }));
}

// For each matrix of distances with its gamma: the best C, its loss and its held-out outputs.
py::list best_ridges_of(const std::vector<std::pair<Input<>, double>>& kernels,
                        const TargetArrays& y, const std::vector<double>& cs, int threads) {
  if (kernels.empty()) return py::list();
  std::vector<RbfKernel> views;
  for (const auto& kernel : kernels)
    views.push_back({view_of(kernel.first, "distances"), kernel.second});
  const Targets targets = to_targets(y, views[0].distances.rows);
  std::vector<BestRidge> found =
      run_native(threads, [&] { return best_ridges(views, targets, cs); });
  py::list results;
  for (BestRidge& each : found) {
    results.append(py::make_tuple(each.c, each.loss, to_numpy(std::move(each.outputs))));
  }
  return results;
}

py::list held_out_outputs(CrossValidation& folds, const std::vector<double>& point, int threads) {
  py::list arrays;
  for (Matrix& each : run_native(threads, [&] { return folds.held_out_outputs(point); }))
    arrays.append(to_numpy(std::move(each)));
  return arrays;
}

template <class Field>
py::list column(const Trials& trials, Field Trial::* field) {
  py::list values;
  for (const Trial& trial : trials.finished()) values.append(trial.*field);
  return values;
}

}  // namespace

void register_search(py::module_ module) {
  module.def("metric_names", metric_names, "of_classes"_a);
  module.def("relative_distances", distances_of, "X"_a, "threads"_a);
  module.def("best_ridges", best_ridges_of, "kernels"_a, "y"_a, "cs"_a, "threads"_a);
  py::classh<Knob>(module, "Knob").def(py::init(&make_knob), "setting"_a, "dimension"_a, "items"_a);
  py::classh<Outlook>(module, "Outlook")
      .def(py::init<decltype(Outlook::largest), Index>(), "largest"_a, "shared_kernels"_a);
  py::classh<StepTemplate>(module, "StepTemplate")
      .def(py::init([](std::string name, const py::dict& settings, std::vector<Knob> knobs,
                       bool weighted, Outlook outlook) {
             StepTemplate step{std::move(name), to_settings(settings), std::move(knobs), weighted};
             step.settings.outlook = std::move(outlook);
             return step;
           }),
           "name"_a, "settings"_a, "knobs"_a, "weighted"_a = false, "outlook"_a = Outlook());
  py::classh<Slot>(module, "Slot")
      .def(py::init<std::vector<StepTemplate>, std::optional<Index>>(), "options"_a, "dimension"_a);

  py::classh<TrialScorer>(module, "TrialScorer");
  py::classh<PythonScorer, TrialScorer>(module, "PythonScorer")
      .def(py::init<py::function>(), "score"_a);
  py::classh<CrossValidation, TrialScorer>(module, "CrossValidation")
      .def(py::init(&make_cross_validation), "X"_a, "recordings"_a, "y"_a, "splits"_a, "slots"_a,
           "metrics"_a, "loss_weight"_a, "score_weights"_a, "transformer_weights"_a,
           "bit_of_column"_a)
      .def("held_out_outputs", held_out_outputs, "point"_a, "threads"_a);

  py::classh<Cap>(module, "Cap")
      .def(py::init<Index, Index, double, double>(), "dimension"_a, "limit"_a, "lowest"_a,
           "step"_a);
  py::classh<Trials, Objective>(module, "Trials")
      .def(py::init<std::shared_ptr<TrialScorer>, std::vector<Cap>>(), "scorer"_a, "caps"_a)
      .def("trial",
           [](const Trials& t, std::size_t number) {
             const Trial& trial = t.finished().at(number);
             return std::pair(trial.point, trial.scores);
           })
      .def_property_readonly("points", [](const Trials& t) { return column(t, &Trial::point); })
      .def_property_readonly("scores", [](const Trials& t) { return column(t, &Trial::scores); })
      .def_property_readonly("other_scores",
                             [](const Trials& t) { return column(t, &Trial::other_scores); })
      .def_property_readonly("values", [](const Trials& t) { return column(t, &Trial::value); })
      .def_property_readonly("errors", [](const Trials& t) { return column(t, &Trial::error); });
}

}  // namespace swarmfit::bindings
