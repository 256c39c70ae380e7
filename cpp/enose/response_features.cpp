// A row a recording: for all sensors the first third's mean, then the last third's, the last
// reading, the integral and the mean slope.
#include "enose/blocks.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

constexpr Index kFeatures = 5;

void describe(ConstView rows, MatrixView out) {
  const Index steps = rows.rows, third = std::max<Index>(1, steps / 3), between = steps - 2 * third;
  mean_of(rows.row_range(0, third), out[0]);
  mean_of(rows.row_range(steps - third, third), out[1]);
  // With a single step, `between` is -1 and takes back the step that both thirds hold.
  mean_of(between > 0 ? rows.row_range(third, between) : rows, out[3]);
  for (Index s = 0; s < rows.cols; ++s) {
    const double first = rows[0][s], last = rows[steps - 1][s];
    out[2][s] = last;
    out[3][s] = (out[0][s] + out[1][s]) * third + out[3][s] * between - (first + last) / 2;
    out[4][s] = (last - first) / std::max<Index>(1, steps - 1);
  }
}

class ResponseFeatures : public RecordingWiseStep {
 public:
  explicit ResponseFeatures(const Settings&) {}

  bool gives_table() const override { return true; }

  Joined<> transform(const State&, const Curves& curves) const override {
    return curves.tabulate(kFeatures * curves.sensors(), [](ConstView rows, double* out) {
      describe(rows, {out, kFeatures, rows.cols});
    });
  }
};

const bool registered = register_step<ResponseFeatures>("response_features");

}  // namespace
}  // namespace swarmfit
