#include "bindings/steps.hpp"

#include "base/blas.hpp"
#include "models/softmax.hpp"

namespace swarmfit::bindings {
namespace {

py::dict fit(const Step& step, const Input<>& x, const TargetArrays& y, int threads) {
  const ConstView rows = view_of(x, "X");
  require(rows.rows > 0 && rows.cols > 0, "X is empty: its shape is ", rows.rows, " x ", rows.cols);
  const Targets targets = to_targets(y, rows.rows);
  return to_dict(run_native(threads, [&] {
    require_finite(rows, "X");
    return step.fit(rows, targets);
  }));
}

template <class Work>
py::array with_state(const py::dict& arrays, const Input<>& x, int threads, const Work& work) {
  const BorrowedState state(arrays);
  const ConstView rows = view_of(x, "X");
  return to_numpy(run_native(threads, [&] { return work(state, rows); }));
}

double temperature_of(const Input<>& scores, const Input<Index>& labels) {
  const ConstView rows = view_of(scores, "scores");
  const auto truth = span_of(labels, "labels");
  require(rows.cols > 1 && std::ssize(truth) == rows.rows &&
              std::ranges::all_of(truth, [&](Index c) { return c >= 0 && c < rows.cols; }),
          "labels must name one of two or more columns for each row of scores");
  return fit_temperature(rows, truth);
}

py::array softmax_of(const Input<>& scores, double temperature) {
  Matrix rows = Matrix::copy_of(view_of(scores, "scores"));
  require(rows.cols > 0, "scores has no columns");
  softmax(rows, temperature);
  return to_numpy(std::move(rows));
}

void load_blas(const py::dict& capsules) {
  const auto load = [&]<class Function>(const char* name, Function& function) {
    function = reinterpret_cast<Function>(capsules[name].cast<py::capsule>().get_pointer());
  };
  load("dgemm", blas.dgemm);
  load("dsyrk", blas.dsyrk);
  load("dpstrf", blas.dpstrf);
}

}  // namespace

py::dict to_dict(State state) {
  py::dict arrays;
  for (auto& [name, entry] : state.entries) {
    if (auto* matrix = std::get_if<Matrix>(&entry))
      arrays[name.c_str()] = to_numpy(std::move(*matrix));
    if (auto* matrix = std::get_if<Array<float>>(&entry)) {
      arrays[name.c_str()] = to_numpy(std::move(*matrix));
    }
  }
  return arrays;
}

Setting to_setting(const std::string& name, py::handle value) {
  if (value.is_none()) return {};
  if (py::isinstance<py::str>(value)) return value.cast<std::string>();
  try {
    if (py::isinstance<py::sequence>(value)) return value.cast<std::vector<double>>();
    return value.cast<double>();
  } catch (const py::cast_error&) {
    throw std::invalid_argument(join(name, " cannot be ", py::repr(value).cast<std::string>()));
  }
}

Settings to_settings(const py::dict& values) {
  Settings settings;
  for (const auto& [key, value] : values) {
    const auto name = key.cast<std::string>();
    settings.set(name, to_setting(name, value));
  }
  return settings;
}

Targets to_targets(const TargetArrays& arrays, Index rows) {
  const auto labels = span_of(arrays.first, "y");
  const ConstView numbers = view_of(arrays.second, "y");
  for (const Index count : {std::ssize(labels), numbers.rows}) {
    require(count == 0 || count == rows, "X and y have inconsistent numbers of samples: ", rows,
            " and ", count);
  }
  require_finite(numbers, "y");
  return {labels, numbers};
}

void register_steps(py::module_ module) {
  module.def("load_blas", load_blas, "capsules"_a);
  module.def(
      "require_finite",
      [](const Input<>& x, const char* name) { require_finite(view_of(x, name), name); }, "X"_a,
      "name"_a);
  module.def("fit_temperature", temperature_of, "scores"_a, "labels"_a);
  module.def("softmax", softmax_of, "scores"_a, "temperature"_a);
  py::classh<Step>(module, "Step")
      .def(py::init([](const std::string& name, const py::dict& settings) {
             return make_step(name, to_settings(settings));
           }),
           "name"_a, "settings"_a)
      .def("fit", fit, "X"_a, "y"_a, "threads"_a)
      .def(
          "apply",
          [](const Step& step, const py::dict& state, const Input<>& x, int threads) {
            return with_state(state, x, threads, [&](const State& fitted, ConstView rows) {
              return apply_step(step, fitted, rows);
            });
          },
          "state"_a, "X"_a, "threads"_a)
      .def(
          "probabilities",
          [](const Step& step, const py::dict& state, const Input<>& x, int threads) {
            return with_state(state, x, threads, [&](const State& fitted, ConstView rows) {
              return step.probabilities(fitted, rows);
            });
          },
          "state"_a, "X"_a, "threads"_a);
}

}  // namespace swarmfit::bindings
