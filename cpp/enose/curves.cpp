#include "enose/curves.hpp"

#include <cmath>

namespace swarmfit {

Curves::Curves(std::vector<AnyRows> parts) : parts_(std::move(parts)) {
  require(!parts_.empty(), "X has no recording");
  double numbers = 0;
  for (const AnyRows& part : parts_) {
    require(part.rows > 0 && part.cols > 0 && part.cols == sensors(),
            "every recording must have steps, and the same sensors");
    numbers += static_cast<double>(part.rows) * part.cols;
  }
  per_task_ = rows_per_task(numbers / size());
}

std::vector<Index> Curves::lengths() const {
  std::vector<Index> lengths(size());
  std::ranges::transform(parts_, lengths.begin(), &AnyRows::rows);
  return lengths;
}

void Curves::require_length(Index least, const char* purpose, Index number) const {
  const auto shortest = std::ranges::min_element(parts_, {}, &AnyRows::rows);
  require(shortest->rows >= least, "recording ", shortest - parts_.begin(), " has ", shortest->rows,
          " steps, too few for ", purpose, number);
}

ConstView Curves::checked(Index k, Matrix& space) const {
  const ConstView rows = parts_[k].view(0, parts_[k].rows, space);
  if (const auto place = find_unusable(rows)) {
    const auto [step, sensor] = *place;
    const double value = rows[step][sensor];
    throw std::invalid_argument(join("X contains ", std::isnan(value) ? "NaN" : join(value),
                                     " in recording ", k, ", at step ", step, ", sensor ", sensor));
  }
  return rows;
}

}  // namespace swarmfit
