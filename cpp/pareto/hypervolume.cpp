// A sweep along the first objective. The cross-section is a staircase with three objectives (Beume
// and others 2009), and with more it is found as in WFG (While, Bradstreet and Barone 2012).
#include "pareto/hypervolume.hpp"

#include <cmath>
#include <map>

#include "base/call.hpp"
#include "base/error.hpp"
#include "base/matrix.hpp"
#include "pareto/dominance.hpp"

namespace swarmfit {
namespace {

constexpr Index kRowsWorthACheckpoint = 32;

// The region of a plane that some points dominate.
class Staircase {
 public:
  explicit Staircase(const double* reference)
      : steps_{{-INFINITY, reference[1]}, {reference[0], -INFINITY}} {}

  // Returns the area that the point adds.
  double add(double x, double y) {
    auto step = steps_.lower_bound(x);
    double left = x, top = std::prev(step)->second, area = 0;
    if (top <= y || (step->first == x && step->second <= y)) return 0;
    for (; step->second >= y; step = steps_.erase(step)) {
      area += (step->first - left) * (top - y);
      left = step->first;
      top = step->second;
    }
    steps_.emplace_hint(step, x, y);
    return area + (step->first - left) * (top - y);
  }

 private:
  std::map<double, double> steps_;
};

double box_volume(const double* point, const double* reference, Index size) {
  double volume = 1;
  for (Index k = 0; k < size; ++k) volume *= reference[k] - point[k];
  return volume;
}

double volume_of(ConstView values, const RowNumbers& rows, const double* reference) {
  const RowNumbers front = non_dominated(values, rows);
  if (front.size() == 1) return box_volume(values[front[0]], reference, values.cols);
  double volume = 0;
  if (values.cols == 2) {
    double top = reference[1];
    for (const Index i : front) {
      volume += (reference[0] - values[i][0]) * (top - values[i][1]);
      top = values[i][1];
    }
    return volume;
  }
  if (values.cols == 3) {
    Staircase section(reference + 1);
    for (const Index i : front) {
      volume += (reference[0] - values[i][0]) * section.add(values[i][1], values[i][2]);
    }
    return volume;
  }
  // Each point adds its own box, less the parts of earlier boxes that lie inside it.
  Matrix inside(std::ssize(front), values.cols - 1);
  for (Index i = 0; i < inside.rows; ++i) {
    if (i >= kRowsWorthACheckpoint) checkpoint();
    const double* point = values[front[i]];
    for (Index j = 0; j < i; ++j) {
      for (Index k = 1; k < values.cols; ++k) {
        inside[j][k - 1] = std::max(point[k], values[front[j]][k]);
      }
    }
    const ConstView earlier = inside.row_range(0, i);
    const double section = box_volume(point + 1, reference + 1, inside.cols) -
                           volume_of(earlier, all_rows(earlier), reference + 1);
    volume += (reference[0] - point[0]) * section;
  }
  return volume;
}

}  // namespace

double hypervolume(ConstView values, std::span<const double> reference) {
  require(!reference.empty() && std::ssize(reference) == values.cols,
          "reference must have a number for each of the ", values.cols, " objectives, got ",
          reference.size());
  for (const double each : reference) {
    require(std::isfinite(each), "reference must be finite, got ", each);
  }
  RowNumbers rows = all_rows(values);
  std::erase_if(rows, [&](Index i) {
    return !std::equal(reference.begin(), reference.end(), values[i],
                       [](double end, double value) { return -INFINITY < value && value < end; });
  });
  return volume_of(values, rows, reference.data());
}

}  // namespace swarmfit
