#include "swarm/lockstep.hpp"

#include "base/call.hpp"
#include "base/error.hpp"

namespace swarmfit {

void advance_together(std::span<Run* const> runs, Objective& objective, double pause_after) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point started = Clock::now();
  Matrix joined;
  std::vector<double> values;
  do {
    checkpoint();
    std::vector<std::pair<Run*, ConstView>> batches;
    Index total = 0;
    for (Run* run : runs) {
      if (run->done()) continue;
      batches.push_back({run, run->ask()});
      total += batches.back().second.rows;
    }
    if (batches.empty()) return;
    const Index dim = batches[0].second.cols;
    if (joined.rows < total) joined = Matrix(total, dim);
    Index first = 0;
    for (const auto& [run, points] : batches) {
      require(points.cols == joined.cols, "the runs must have the same number of dimensions");
      copy(points, joined.row_range(std::exchange(first, first + points.rows), points.rows));
    }
    values.resize(total);
    objective.evaluate(joined.row_range(0, total), {values.data(), total, 1});
    first = 0;
    for (const auto& [run, points] : batches) {
      run->tell({&values[std::exchange(first, first + points.rows)], points.rows, 1});
    }
  } while (std::chrono::duration<double>(Clock::now() - started).count() < pause_after);
}

}  // namespace swarmfit
