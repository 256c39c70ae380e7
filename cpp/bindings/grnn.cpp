#include "bindings/steps.hpp"
#include "models/grnn_leave_one_out.hpp"

namespace swarmfit::bindings {
namespace {

py::tuple leave_one_out(const Input<>& x, const TargetArrays& y, bool classifies,
                        const Input<>& spreads, int threads) {
  const ConstView rows = view_of(x, "X"), candidates = view_of(spreads, "spreads");
  const Targets targets = to_targets(y, rows.rows);
  Matrix predictions;
  const std::vector<double> errors = run_native(threads, [&] {
    require_finite(rows, "X");
    return GrnnLeaveOneOut(rows, targets, classifies).errors(candidates, &predictions);
  });
  return py::make_tuple(errors, to_numpy(std::move(predictions)));
}

}  // namespace

void register_grnn(py::module_ module) {
  module.def("leave_one_out", leave_one_out, "X"_a, "y"_a, "classifies"_a, "spreads"_a,
             "threads"_a);
}

}  // namespace swarmfit::bindings
