// The steps from `start` up to `stop`, or to the end if that comes first.
#include <limits>

#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

class TimeWindow : public RecordingWiseStep {
 public:
  explicit TimeWindow(const Settings& settings) : start_(settings.integer("start", 0)) {
    if (!settings.holds<std::monostate>("stop")) stop_ = settings.integer("stop", start_ + 1);
  }

  Joined<> transform(const State&, const Curves& curves) const override {
    curves.require_length(start_ + 1, "a window that starts at step ", start_);
    return curves.map([&](Index length) { return std::min(length, stop_) - start_; },
                      [&](Index, ConstView rows, MatrixView out) {
                        copy(rows.row_range(start_, out.rows), out);
                      });
  }

 private:
  Index start_, stop_ = std::numeric_limits<Index>::max();
};

const bool registered = register_step<TimeWindow>("time_window");

}  // namespace
}  // namespace swarmfit
