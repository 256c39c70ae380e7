#include "bindings/common.hpp"
#include "swarm/compiled_objective.hpp"
#include "swarm/constrained_objective.hpp"
#include "swarm/test_function.hpp"

namespace swarmfit::bindings {
namespace {

// A copy that Python code may keep or change.
py::object fresh_array(ConstView points) {
  py::array_t<double> array({points.rows, points.cols});
  copy(points, MatrixView(array.mutable_data(), points.rows, points.cols));
  return array;
}

py::object owned(PyObject* result) {
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

void take_values(const Input<>& given, MatrixView values) {
  const Index count = values.rows * values.cols;
  require(given.size() == count, "expected ", count, " values, got ", given.size());
  std::copy_n(given.data(), count, values.data);
}

// A Python function from an (n, dim) array to a row of values for each point.
class PythonObjective final : public Objective {
 public:
  explicit PythonObjective(py::function score) : score_(std::move(score)) {}

  void evaluate(ConstView points, MatrixView values) override {
    const py::gil_scoped_acquire held;
    take_values(Input<>(score_(fresh_array(points))), values);
  }

 private:
  py::function score_;
};

// Returns whether the result was a float, or a list, tuple or array of as many as are wanted.
bool take_floats(const py::object& result, std::span<double> values) {
  PyObject* given = result.ptr();
  const auto take = [](PyObject* item, double& value) {
    if (!PyFloat_Check(item) && !PyLong_Check(item)) return false;
    value = PyFloat_AsDouble(item);
    if (value == -1 && PyErr_Occurred()) throw py::error_already_set();
    return true;
  };
  if (values.size() == 1) return take(given, values[0]);
  if (PyList_CheckExact(given) || PyTuple_CheckExact(given)) {
    return PySequence_Fast_GET_SIZE(given) == std::ssize(values) &&
           std::ranges::equal(std::span(PySequence_Fast_ITEMS(given), values.size()), values, take);
  }
  using Floats = py::array_t<double, py::array::c_style>;
  // A subclass may have a mask.
  if (Py_TYPE(given) != py::detail::npy_api::get().PyArray_Type_ || !Floats::check_(result))
    return false;
  const auto array = py::reinterpret_borrow<Floats>(result);
  if (array.ndim() != 1 || array.size() != std::ssize(values)) return false;
  std::copy_n(array.data(), values.size(), values.begin());
  return true;
}

// A Python function of one point. The loop is here because a Python one costs as much as a cheap
// function does. `to_points`, unless None, turns the rows into a sequence of points, and
// `convert` makes an array of any result that is not plainly the floats wanted.
class PointwiseObjective final : public Objective {
 public:
  PointwiseObjective(py::object fun, py::tuple args, py::object to_points, py::function convert)
      : fun_(fun), args_(args), to_points_(to_points), convert_(convert), arguments_(1) {
    for (const py::handle arg : args_) arguments_.push_back(arg.ptr());
  }

  void evaluate(ConstView rows, MatrixView values) override {
    const py::gil_scoped_acquire held;
    py::object points = fresh_array(rows);
    if (!to_points_.is_none()) points = to_points_(points);
    for (Index i = 0; i < rows.rows; ++i) {
      const py::object point = owned(PySequence_GetItem(points.ptr(), i));
      arguments_[0] = point.ptr();
      const py::object value =
          owned(PyObject_Vectorcall(fun_.ptr(), arguments_.data(), arguments_.size(), nullptr));
      if (!take_floats(value, std::span(values[i], values.cols)))
        take_values(Input<>(convert_(value)), values.row_range(i, 1));
      // A function written in C does not look for Ctrl-C by itself.
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }

 private:
  py::object fun_;
  py::tuple args_;
  py::object to_points_;
  py::function convert_;
  std::vector<PyObject*> arguments_;
};

py::array_t<double> evaluate(Objective& objective, const Input<>& points, int threads) {
  const ConstView rows = view_of(points, "points");
  py::array_t<double> values(rows.rows);
  const MatrixView out(values.mutable_data(), rows.rows, 1);
  run_native(threads, [&] { objective.evaluate(rows, out); });
  return values;
}

using Compiled = CompiledObjective;

}  // namespace

void register_swarm_objectives(py::module_ module) {
  py::classh<Objective>(module, "Objective").def("evaluate", evaluate);

  py::classh<PythonObjective, Objective>(module, "PythonObjective").def(py::init<py::function>());

  py::classh<PointwiseObjective, Objective>(module, "PointwiseObjective")
      .def(py::init<py::object, py::tuple, py::object, py::function>());

  py::classh<Outputs>(module, "Outputs")
      .def(py::init([](Index objectives) { return Outputs{.objectives = objectives}; }))
      .def_readonly("objectives", &Outputs::objectives)
      .def_property_readonly("constraints", &Outputs::constraints);

  py::classh<LinearObjective, Objective>(module, "LinearObjective")
      .def(py::init([](const Input<>& matrix) {
        return std::make_unique<LinearObjective>(view_of(matrix, "A"));
      }));

  using Part = std::tuple<Objective*, std::vector<double>, std::vector<double>>;
  py::classh<ConstrainedObjective, Objective>(module, "ConstrainedObjective")
      .def(py::init([](Objective& objective, Index objectives, const std::vector<Part>& parts,
                       double tolerance, bool point_by_point) {
             std::vector<ConstrainedObjective::Constraint> constraints;
             for (const auto& [function, lower, upper] : parts)
               constraints.push_back({function, lower, upper});
             return std::make_unique<ConstrainedObjective>(objective, objectives, constraints,
                                                           tolerance, point_by_point);
           }),
           py::keep_alive<1, 2>(), py::keep_alive<1, 4>())
      .def_property_readonly("outputs",
                             [](const ConstrainedObjective& self) { return self.outputs(); });

  py::classh<Compiled, Objective>(module, "CompiledObjective")
      .def(py::init([](const py::capsule& function, bool exclusive) {
        return std::make_unique<Compiled>(
            reinterpret_cast<Compiled::Function>(function.get_pointer()),
            PyCapsule_GetContext(function.ptr()), exclusive);
      }))
      .def(py::init([](std::uintptr_t checked_function, std::uintptr_t data, bool exclusive) {
        return std::make_unique<Compiled>(
            reinterpret_cast<Compiled::CheckedFunction>(checked_function),
            reinterpret_cast<void*>(data), exclusive);
      }))
      .def_property_readonly("failed_point", &Compiled::failed_point);

  py::classh<TestFunction, Objective>(module, "TestFunction")
      .def(py::init([](const std::string& name, Index dim, std::uint64_t instance, bool rotated) {
        return run_native(
            1, [&] { return std::make_unique<TestFunction>(name, dim, instance, rotated); });
      }))
      .def_property_readonly("half_width", &TestFunction::half_width)
      .def("optimum", [](const TestFunction& f) { return to_numpy(Matrix::copy_of(f.optimum())); })
      .def("rotation",
           [](const TestFunction& f) { return to_numpy(Matrix::copy_of(f.rotation())); });
}

}  // namespace swarmfit::bindings
