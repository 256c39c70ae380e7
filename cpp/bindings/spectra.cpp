#include "bindings/common.hpp"
#include "spectra/kennard_stone.hpp"
#include "steps/step.hpp"

namespace swarmfit::bindings {
namespace {

std::vector<Index> spread_rows(const Input<>& x, Index count, int threads) {
  const ConstView rows = view_of(x, "X");
  return run_native(threads, [&] {
    require_finite(rows, "X");
    return kennard_stone(rows, count);
  });
}

}  // namespace

void register_spectra(py::module_ module) {
  module.def("kennard_stone", spread_rows, "X"_a, "count"_a, "threads"_a);
}

}  // namespace swarmfit::bindings
