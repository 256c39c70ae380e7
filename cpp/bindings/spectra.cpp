#include "bindings/common.hpp"
#include "spectra/block_ends.hpp"
#include "spectra/kennard_stone.hpp"
#include "spectra/pls_folds.hpp"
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

py::array pls_by_components(const Input<>& x, const Input<>& y, const Input<Index>& starts,
                            Index components, int threads) {
  const ConstView rows = view_of(x, "X"), targets = view_of(y, "y");
  const auto firsts = span_of(starts, "starts");
  return to_numpy(run_native(threads, [&] {
    require_finite(rows, "X");
    require_finite(targets, "y");
    return pls_held_out_by_components(rows, targets, firsts, components);
  }));
}

std::vector<BlockEnds> block_ends(const Input<>& steps, const Input<Index>& places,
                                  const Input<bool>& counted, Index most) {
  return count_block_ends(span_of(steps, "steps"), span_of(places, "places"),
                          span_of(counted, "counted"), most);
}

}  // namespace

void register_spectra(py::module_ module) {
  module.def("block_ends", block_ends, "steps"_a, "places"_a, "counted"_a, "most"_a);
  module.def("kennard_stone", spread_rows, "X"_a, "count"_a, "threads"_a);
  module.def("pls_by_components", pls_by_components, "X"_a, "y"_a, "starts"_a, "components"_a,
             "threads"_a);
}

}  // namespace swarmfit::bindings
