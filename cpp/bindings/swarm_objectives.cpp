#include "bindings/common.hpp"
#include "swarm/compiled_objective.hpp"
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

// A Python function from an (n, dim) array to n values.
class PythonObjective final : public Objective {
 public:
  explicit PythonObjective(py::function score) : score_(std::move(score)) {}

  void evaluate(ConstView points, MatrixView values) override {
    const py::gil_scoped_acquire held;
    const Input<> scores(score_(fresh_array(points)));
    require(scores.size() == points.rows, "expected ", points.rows, " values, got ", scores.size());
    std::copy_n(scores.data(), points.rows, values.data);
  }

 private:
  py::function score_;
};

// A Python function of one point. The loop is here because a Python one costs as much as a cheap
// function does. `to_points`, unless None, turns the rows into a sequence of points, and
// `to_float` converts any result that is not a float.
class PointwiseObjective final : public Objective {
 public:
  PointwiseObjective(py::object fun, py::tuple args, py::object to_points, py::function to_float)
      : fun_(fun), args_(args), to_points_(to_points), to_float_(to_float), arguments_(1) {
    for (const py::handle arg : args_) arguments_.push_back(arg.ptr());
  }

  void evaluate(ConstView rows, MatrixView values) override {
    const py::gil_scoped_acquire held;
    py::object points = fresh_array(rows);
    if (!to_points_.is_none()) points = to_points_(points);
    for (Index i = 0; i < rows.rows; ++i) {
      const py::object point = owned(PySequence_GetItem(points.ptr(), i));
      arguments_[0] = point.ptr();
      py::object value =
          owned(PyObject_Vectorcall(fun_.ptr(), arguments_.data(), arguments_.size(), nullptr));
      if (!PyFloat_Check(value.ptr())) value = to_float_(value);
      values[i][0] = PyFloat_AsDouble(value.ptr());
      // A function written in C does not look for Ctrl-C by itself.
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }

 private:
  py::object fun_;
  py::tuple args_;
  py::object to_points_;
  py::function to_float_;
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
