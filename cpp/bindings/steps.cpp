#include "bindings/steps.hpp"

#include "base/blas.hpp"
#include "models/softmax.hpp"

namespace swarmfit::bindings {
namespace {

template <class T>
bool readable_as(const py::array& x) {
  constexpr Index kItem = sizeof(T);
  return py::array_t<T>::check_(x) && reinterpret_cast<std::uintptr_t>(x.data()) % kItem == 0 &&
         std::all_of(x.strides(), x.strides() + x.ndim(), [](Index s) { return s % kItem == 0; });
}

py::dict fit(const Step& step, py::array x, const TargetArrays& y, int threads) {
  const AnyRows rows = any_rows(x);
  const Targets targets = to_targets(y, rows.rows);
  return to_dict(run_native(threads, [&] { return fit_step(step, rows, targets); }));
}

py::array apply_to(const Step& step, const py::dict& arrays, py::array x, int threads) {
  const BorrowedState state(arrays);
  const AnyRows rows = any_rows(x);
  return to_numpy(run_native(threads, [&] { return apply_step(step, state, rows); }));
}

py::tuple fit_apply(const Step& step, py::array x, const TargetArrays& y, int threads) {
  const AnyRows rows = any_rows(x);
  const Targets targets = to_targets(y, rows.rows);
  auto [state, out] = run_native(threads, [&] { return fit_and_apply_step(step, rows, targets); });
  return py::make_tuple(to_dict(std::move(state)), to_numpy(std::move(out)));
}

py::array probabilities(const Step& step, const py::dict& arrays, const Input<>& x, int threads) {
  const BorrowedState state(arrays);
  const ConstView rows = view_of(x, "X");
  return to_numpy(run_native(threads, [&] { return step.probabilities(state, rows); }));
}

py::tuple number_classes(const Input<Index>& y) {
  py::array_t<Index> labels(y.size());
  const std::vector<Index> classes = rank_values(span_of(y, "y"), labels.mutable_data());
  return py::make_tuple(py::array_t<Index>(std::ssize(classes), classes.data()), labels);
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

AnyRows any_rows(py::array& x, int dimensions) {
  require(x.ndim() == dimensions, "X must have ", dimensions, " dimensions, got ", x.ndim());
  // NumPy is much quicker to say that a type fits than that it does not.
  const bool floats = x.itemsize() == sizeof(float) && readable_as<float>(x);
  if (!floats && !readable_as<double>(x)) x = x.attr("astype")("float64");
  const int down = dimensions - 2, across = dimensions - 1;
  AnyRows rows{static_cast<const double*>(x.data()), x.shape(down), x.shape(across),
               x.strides(down) / x.itemsize(), x.strides(across) / x.itemsize()};
  if (floats) rows.data = static_cast<const float*>(x.data());
  return rows;
}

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
    if (!py::isinstance<py::sequence>(value)) return value.cast<double>();
    if (const auto array = Input<>::ensure(value); array && array.ndim() == 2) {
      return std::make_shared<const Matrix>(Matrix::copy_of(view_of(array, name.c_str())));
    }
    return value.cast<std::vector<double>>();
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
  const auto labels = span_of(std::get<0>(arrays), "y");
  const ConstView numbers = view_of(std::get<1>(arrays), "y");
  for (const Index count : {std::ssize(labels), numbers.rows}) {
    require(count == 0 || count == rows, "X and y have inconsistent numbers of samples: ", rows,
            " and ", count);
  }
  require_finite(numbers, "y");
  Targets targets(labels, numbers);
  targets.weights = per_row(std::get<2>(arrays), rows, "sample_weight");
  targets.groups = per_row(std::get<3>(arrays), rows, "groups");
  return targets;
}

void register_steps(py::module_ module) {
  module.def("load_blas", load_blas, "capsules"_a);
  module.def(
      "require_finite",
      [](const Input<>& x, const char* name) { require_finite(view_of(x, name), name); }, "X"_a,
      "name"_a);
  module.def("number_classes", number_classes, "y"_a);
  module.def("fit_temperature", temperature_of, "scores"_a, "labels"_a);
  module.def("softmax", softmax_of, "scores"_a, "temperature"_a);
  py::classh<Step>(module, "Step")
      .def(py::init([](const std::string& name, const py::dict& settings) {
             return make_step(name, to_settings(settings));
           }),
           "name"_a, "settings"_a)
      .def("fit", fit, "X"_a, "y"_a, "threads"_a)
      .def("apply", apply_to, "state"_a, "X"_a, "threads"_a)
      .def("fit_apply", fit_apply, "X"_a, "y"_a, "threads"_a)
      .def("probabilities", probabilities, "state"_a, "X"_a, "threads"_a);
}

}  // namespace swarmfit::bindings
