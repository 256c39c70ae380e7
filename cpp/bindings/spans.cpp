#include "linalg/spans.hpp"

#include "bindings/common.hpp"
#include "simd/rows.hpp"

namespace swarmfit::bindings {
namespace {

using Rows = Input<Index>;

Spans to_spans(const Input<>& values, const Rows& starts, const Rows& stops) {
  return {view_of(values, "values"), span_of(starts, "starts"), span_of(stops, "stops")};
}

py::array means(const Input<>& values, const Rows& starts, const Rows& stops) {
  return to_numpy(to_spans(values, starts, stops).means());
}

py::array joined(const Input<>& values, const Rows& starts, const Rows& stops) {
  return to_numpy(to_spans(values, starts, stops).joined());
}

py::array relative(const Input<>& values, const Rows& starts, const Rows& stops,
                   const Input<>& baselines, bool ratio) {
  return to_numpy(
      to_spans(values, starts, stops).relative_to(view_of(baselines, "baselines"), ratio));
}

bool all_below(const Input<>& values, double limit) {
  return simd::rows().all_below(values.data(), values.size(), limit);
}

}  // namespace

void register_spans(py::module_ module) {
  module.def("means", means, "values"_a, "starts"_a, "stops"_a);
  module.def("joined", joined, "values"_a, "starts"_a, "stops"_a);
  module.def("relative", relative, "values"_a, "starts"_a, "stops"_a, "baselines"_a, "ratio"_a);
  module.def("all_below", all_below, "values"_a, "limit"_a);
}

}  // namespace swarmfit::bindings
