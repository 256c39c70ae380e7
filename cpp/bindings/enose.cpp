#include <functional>

#include "bindings/steps.hpp"
#include "enose/floats.hpp"
#include "steps/series_step.hpp"

namespace swarmfit::bindings {
namespace {

// With the arrays that it reads, which stay alive whatever other threads do to a list of them.
struct HeldCurves : Curves {
  std::vector<py::object> owners;
};

bool holds_floats(py::handle value, int dimensions) {
  return (py::array_t<double>::check_(value) || py::array_t<float>::check_(value)) &&
         py::reinterpret_borrow<py::array>(value).ndim() == dimensions &&
         py::reinterpret_borrow<py::array>(value).size() > 0;
}

// None unless X is a 3-D array of floats, or a list of 2-D ones with the same sensors.
std::optional<HeldCurves> borrow(py::handle x) {
  std::vector<AnyRows> parts;
  std::vector<py::object> owners;
  if (holds_floats(x, 3)) {
    auto array = py::reinterpret_borrow<py::array>(x);
    const AnyRows first = any_rows(array, 3);
    const Index step = array.strides(0) / array.itemsize();
    parts.reserve(array.shape(0));
    for (Index k = 0; k < array.shape(0); ++k) parts.push_back(first.moved(k * step));
    owners.push_back(array);
  } else if (py::isinstance<py::list>(x)) {
    for (const py::handle item : x) {
      if (!holds_floats(item, 2)) return {};
      auto array = py::reinterpret_borrow<py::array>(item);
      parts.push_back(any_rows(array));
      owners.push_back(array);
      if (parts.back().cols != parts[0].cols) return {};
    }
  }
  if (parts.empty()) return {};
  return HeldCurves{Curves(std::move(parts)), std::move(owners)};
}

HeldCurves from_joined(py::array values, const Input<Index>& lengths) {
  AnyRows rest = any_rows(values);
  std::vector<AnyRows> parts;
  for (const Index length : span_of(lengths, "lengths")) {
    require(length > 0 && length <= rest.rows, "the lengths do not match the values");
    parts.push_back(rest);
    parts.back().rows = length;
    rest = rest.moved(length * rest.row_step);
    rest.rows -= length;
  }
  return {Curves(std::move(parts)), {values}};
}

// A table, one 3-D array if the lengths agree, or else a list.
py::object to_python(const SeriesStep& step, Joined<> joined) {
  if (step.gives_table()) return to_numpy(std::move(joined.values));
  const auto& lengths = joined.lengths;
  const Index sensors = joined.values.cols;
  py::array_t<double> values = to_numpy(std::move(joined.values));
  if (std::ranges::count(lengths, lengths[0]) == std::ssize(lengths)) {
    return values.reshape({std::ssize(lengths), lengths[0], sensors});
  }
  py::list parts;
  const double* next = values.data();
  for (const Index length : lengths) {
    parts.append(py::array_t<double>({length, sensors}, next, values));
    next += length * sensors;
  }
  return parts;
}

const SeriesStep& for_recordings(const Step& step) {
  const SeriesStep* found = as_series_step(step);
  require(found, "this step takes a table, not recordings");
  return *found;
}

Index typical_length(const HeldCurves& curves) {
  std::vector<Index> lengths = curves.lengths();
  const auto middle = lengths.begin() + curves.size() / 2;
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

void check(const Curves& curves) {
  curves.each([](Index, ConstView) {});
}

py::dict fit(const Step& any, const HeldCurves& curves, const TargetArrays& y, int threads) {
  const SeriesStep& step = for_recordings(any);
  const Targets targets = to_targets(y, curves.size());
  return to_dict(run_native(threads, [&] {
    check(curves);
    return step.learn(curves, targets);
  }));
}

py::object apply_to(const Step& any, const py::dict& arrays, const HeldCurves& curves,
                    int threads) {
  const SeriesStep& step = for_recordings(any);
  const BorrowedState state(arrays);
  return to_python(step, run_native(threads, [&] { return step.transform(state, curves); }));
}

py::tuple fit_apply(const Step& any, const HeldCurves& curves, const TargetArrays& y, int threads) {
  const SeriesStep& step = for_recordings(any);
  const Targets targets = to_targets(y, curves.size());
  State state;
  Joined<> out = run_native(
      threads, [&] { return step.transform(state = step.learn(curves, targets), curves); });
  return py::make_tuple(to_dict(std::move(state)), to_python(step, std::move(out)));
}

py::array floats_of(const HeldCurves& curves, const Input<>& scaling, int threads) {
  const ConstView rows = view_of(scaling, "the scaling");
  return to_numpy(run_native(threads, [&] { return as_floats(curves, rows); }).values);
}

py::array packed(const HeldCurves& curves) {
  const auto keep = [](Index, ConstView rows, MatrixView out) { copy(rows, out); };
  return to_numpy(run_native(1, [&] { return pack(curves.map(std::identity(), keep)); }));
}

}  // namespace

void register_enose(py::module_ module) {
  py::classh<HeldCurves>(module, "Curves")
      .def(py::init(&from_joined), "values"_a, "lengths"_a)
      .def_property_readonly("sensors", [](const HeldCurves& curves) { return curves.sensors(); })
      .def_property_readonly("lengths",
                             [](const HeldCurves& curves) {
                               return py::array_t<Index>(curves.size(), curves.lengths().data());
                             })
      .def_property_readonly("typical_length", typical_length)
      .def("check", [](const HeldCurves& curves) { run_native(1, [&] { check(curves); }); })
      .def("as_floats", floats_of)
      .def("packed", packed);
  py::reinterpret_borrow<py::classh<Step>>(py::type::of<Step>())
      .def("fit", fit, "X"_a, "y"_a, "threads"_a)
      .def("apply", apply_to, "state"_a, "X"_a, "threads"_a)
      .def("fit_apply", fit_apply, "X"_a, "y"_a, "threads"_a);
  module.def("borrow", borrow, "X"_a);
}

}  // namespace swarmfit::bindings
