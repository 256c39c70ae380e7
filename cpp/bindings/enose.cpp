#include "bindings/steps.hpp"
#include "enose/scaling.hpp"
#include "enose/shaping.hpp"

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

py::array to_python(Matrix table) { return to_numpy(std::move(table)); }

// One 3-D array if the lengths agree, or else a list.
py::object to_python(Joined<> joined) {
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

py::array to_python(Joined<float> joined) { return to_numpy(std::move(joined.values)); }

template <class T>
using FromPython = std::conditional_t<std::is_same_v<T, ConstView>, const Input<>&, T>;

ConstView to_native(const Input<>& array) { return view_of(array, "the scaling"); }
auto to_native(std::integral auto value) { return value; }

// The function as a method, with the thread count as its last argument.
template <class Result, class... Arguments>
auto method(Result (*work)(const Curves&, Arguments...)) {
  return [work](const HeldCurves& curves, FromPython<Arguments>... arguments, int threads) {
    return to_python(run_native(threads, [&] { return work(curves, to_native(arguments)...); }));
  };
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
      .def("check",
           [](const HeldCurves& curves, int threads) {
             run_native(threads, [&] { curves.each([](Index, ConstView) {}); });
           })
      .def("block_means", method(block_means))
      .def("resampled", method(resampled))
      .def("without_baseline", method(without_baseline))
      .def("time_window", method(time_window))
      .def("response_features", method(response_features))
      .def("by_sensor", method(by_sensor))
      .def("sensor_moments", method(sensor_moments))
      .def("sensor_scores", method(sensor_scores))
      .def("as_floats", method(as_floats));
  module.def("borrow", borrow, "X"_a);
}

}  // namespace swarmfit::bindings
