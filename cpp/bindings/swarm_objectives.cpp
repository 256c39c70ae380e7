#include "bindings/common.hpp"
#include "swarm/compiled_objective.hpp"
#include "swarm/test_function.hpp"

namespace swarmfit::bindings {
namespace {

// A Python function from a fresh (n, dim) array, which it may keep or change, to n values.
class PythonObjective final : public Objective {
 public:
  explicit PythonObjective(py::function score) : score_(std::move(score)) {}

  void evaluate(ConstView points, std::span<double> values) override {
    const py::gil_scoped_acquire held;
    py::array_t<double> batch({points.rows, points.cols});
    copy(points, MatrixView(batch.mutable_data(), points.rows, points.cols));
    const Input<> scores(score_(batch));
    require(scores.size() == points.rows, "expected ", points.rows, " values, got ", scores.size());
    std::copy_n(scores.data(), points.rows, values.data());
  }

 private:
  py::function score_;
};

py::array_t<double> evaluate(Objective& objective, const Input<>& points, int threads) {
  const ConstView rows = view_of(points, "points");
  py::array_t<double> values(rows.rows);
  const std::span<double> out(values.mutable_data(), rows.rows);
  run_native(threads, [&] { objective.evaluate(rows, out); });
  return values;
}

using Compiled = CompiledObjective;

}  // namespace

void register_swarm_objectives(py::module_ module) {
  py::classh<Objective>(module, "Objective").def("evaluate", evaluate);

  py::classh<PythonObjective, Objective>(module, "PythonObjective").def(py::init<py::function>());

  py::classh<Compiled, Objective>(module, "CompiledObjective")
      .def(py::init([](const py::capsule& function) {
        return std::make_unique<Compiled>(
            reinterpret_cast<Compiled::Function>(function.get_pointer()),
            PyCapsule_GetContext(function.ptr()));
      }))
      .def(py::init([](std::uintptr_t checked_function, std::uintptr_t data) {
        return std::make_unique<Compiled>(
            reinterpret_cast<Compiled::CheckedFunction>(checked_function),
            reinterpret_cast<void*>(data));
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
