#include "pareto/thinning.hpp"

#include <cmath>
#include <queue>

#include "base/call.hpp"

namespace swarmfit {
namespace {

constexpr Index kPointsWorthACheckpoint = 1024;

// Dropping a point can only raise what the others add. So the queue holds lower bounds, and
// `worth(i)` need be asked again only for the point at its head.
template <class Worth, class Drop>
std::vector<double> drop_least(RowNumbers& front, Index room, const Worth& worth,
                               const Drop& drop) {
  std::vector<std::pair<double, Index>> bounds;
  for (Index i = 0; i < std::ssize(front); ++i) bounds.emplace_back(worth(i), i);
  std::priority_queue queue(std::greater<>(), std::move(bounds));
  while (std::ssize(queue) > room) {
    const auto [bound, i] = queue.top();
    queue.pop();
    if (const double now = worth(i); now > bound) {
      queue.emplace(now, i);
    } else {
      drop(i);
      front[i] = -1;
    }
  }
  std::vector<double> worths;
  for (Index i = 0; i < std::ssize(front); ++i) {
    if (front[i] >= 0) worths.push_back(worth(i));
  }
  std::erase(front, -1);
  return worths;
}

std::vector<double> thin_by_area(ConstView values, RowNumbers& front, Index room, bool keeps_ends) {
  const ScaledPoints points(values, front);
  const double *x = points.objective(0), *y = points.objective(1);
  const Index count = std::ssize(front);
  RowNumbers before(count), after(count);
  for (Index i = 0; i < count; ++i) before[i] = i - 1, after[i] = i + 1;
  const auto area = [&](Index i) -> double {
    const bool first = before[i] < 0, last = after[i] == count;
    if (keeps_ends && (first || last)) return INFINITY;
    // The reference point is as far again beyond the front.
    return ((last ? 2 : x[after[i]]) - x[i]) * ((first ? 2 : y[before[i]]) - y[i]);
  };
  return drop_least(front, room, area, [&](Index i) {
    if (before[i] >= 0) after[before[i]] = after[i];
    if (after[i] < count) before[after[i]] = before[i];
  });
}

std::vector<double> thin_by_lead(ConstView values, RowNumbers& front, Index room, bool keeps_ends) {
  ScaledPoints points(values, front);
  const Index count = std::ssize(front);
  std::vector<double> absent(count), least_lead(count);  // Absent points are infinitely far.
  constexpr Index kUnknown = -1;
  RowNumbers nearest(count, kUnknown);
  for (Index k = 0; keeps_ends && k < values.cols; ++k) {
    const Index end =
        std::min_element(points.objective(k), points.objective(k) + count) - points.objective(k);
    nearest[end] = end;
    least_lead[end] = INFINITY;
  }
  const auto lead = [&](Index i) {
    if (nearest[i] != kUnknown && absent[nearest[i]] == 0) return least_lead[i];
    if (count >= kPointsWorthACheckpoint) checkpoint();
    const std::span<double> leads = points.leads_of(values[front[i]]);
    leads[i] = INFINITY;
    double least = INFINITY;
    for (Index j = 0; j < count; ++j) {
      if (leads[j] + absent[j] < least) least = leads[j], nearest[i] = j;
    }
    return least_lead[i] = least;
  };
  return drop_least(front, room, lead, [&](Index i) { absent[i] = INFINITY; });
}

}  // namespace

std::vector<double> thin(ConstView values, RowNumbers& front, Index room, bool keeps_ends) {
  return (values.cols == 2 ? thin_by_area : thin_by_lead)(values, front, room, keeps_ends);
}

ScaledPoints::ScaledPoints(ConstView values, const RowNumbers& rows)
    : columns_(values.cols, std::ssize(rows)), leads_(rows.size()) {
  for (Index k = 0; k < values.cols; ++k) {
    const std::span column(columns_[k], rows.size());
    std::ranges::transform(rows, column.begin(), [&](Index i) { return values[i][k]; });
    const auto [low, high] = std::ranges::minmax(column);
    const double range = high / 2 - low / 2;
    lows_.push_back(low / 2);
    ranges_.push_back(range > 0 ? range : 1);
    for (double& value : column) value = scaled(k, value);
  }
}

std::span<double> ScaledPoints::leads_of(const double* point) {
  std::ranges::fill(leads_, 0);
  for (Index k = 0; k < columns_.rows; ++k) {
    const double own = scaled(k, point[k]), *others = columns_[k];
    for (Index j = 0; j < columns_.cols; ++j) {
      const double gap = others[j] - own, behind = (gap + std::abs(gap)) / 2;
      leads_[j] += behind * behind;
    }
  }
  return leads_;
}

}  // namespace swarmfit
