#include "search/trials.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/error.hpp"

namespace swarmfit {

std::vector<double> Trials::capped(const double* point, Index size) const {
  std::vector<double> result(point, point + size);
  for (const Cap& cap : caps_) {
    double most = std::max(cap.lowest, result.at(cap.limit));
    if (cap.step > 0) most -= std::fmod(most - cap.lowest, cap.step);
    result.at(cap.dimension) = std::min(result.at(cap.dimension), most);
  }
  return result;
}

void Trials::evaluate(ConstView points, MatrixView values) {
  std::vector<Trial> fresh;
  std::set<std::vector<double>> queued;
  for (Index i = 0; i < points.rows; ++i) {
    std::vector<double> point = capped(points[i], points.cols);
    if (!values_.contains(point) && queued.insert(point).second)
      fresh.push_back({std::move(point)});
  }
  if (!fresh.empty()) scorer_->score(fresh);
  for (Trial& trial : fresh) {
    const double total = std::accumulate(trial.scores.begin(), trial.scores.end(), 0.0);
    trial.value = trial.penalty - total / trial.scores.size();
    values_[trial.point] = trial.value;
    finished_.push_back(std::move(trial));
  }
  for (Index i = 0; i < points.rows; ++i) values[i][0] = values_[capped(points[i], points.cols)];
}

}  // namespace swarmfit
