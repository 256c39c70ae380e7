#include "swarm/compiled_objective.hpp"

#include <chrono>
#include <mutex>

#include "base/pool.hpp"

namespace swarmfit {

// Handing out a task costs a microsecond or two.
constexpr double kTaskSeconds = 10e-6;

bool CompiledObjective::call(double* point, Index dim, std::span<double> values) const {
  if (checked_) return checked_(dim, point, data_, values.size(), values.data()) == 0;
  values[0] = function_(dim, point, data_);
  return values.size() == 1;
}

void CompiledObjective::evaluate(ConstView points, MatrixView values) {
  static std::mutex turn;
  std::once_flag first_failure;
  const Index piece = std::clamp<double>(kTaskSeconds / seconds_per_point_, 1, 1 << 20);
  const auto score = [&](Index first, Index count) {
    using Clock = std::chrono::steady_clock;
    const auto started = first == 0 ? Clock::now() : Clock::time_point();
    // The function gets a copy, which it is free to write to.
    std::vector<double> copy(points.cols);
    double* const point = copy.data();
    for (Index i = first; i < first + count; ++i) {
      std::copy_n(points[i], points.cols, point);
      if (call(point, points.cols, std::span(values[i], values.cols))) continue;
      std::call_once(first_failure,
                     [&] { failed_point_.assign(points[i], points[i] + points.cols); });
      throw std::runtime_error("the compiled objective raised an exception");
    }
    if (first == 0) {
      seconds_per_point_ = std::chrono::duration<double>(Clock::now() - started).count() / count;
    }
  };
  if (!exclusive_) return parallel_ranges(points.rows, piece, score);
  for (Index i = 0; i < points.rows; ++i) {
    checkpoint();
    const std::lock_guard lock(turn);
    score(i, 1);
  }
}

}  // namespace swarmfit
