#include "steps/curves.hpp"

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

Curves Curves::take(std::span<const Index> which) const {
  std::vector<AnyRows> parts;
  parts.reserve(which.size());
  for (const Index k : which) parts.push_back(parts_.at(k));
  return Curves(std::move(parts));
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

Matrix pack(const Joined<>& recordings) {
  const auto& [values, lengths] = recordings;
  const Index count = std::ssize(lengths);
  Matrix packed(1 + count + values.rows, values.cols);
  fill(packed.row_range(0, 1), count);
  for (Index k = 0; k < count; ++k) fill(packed.row_range(1 + k, 1), lengths[k]);
  copy(values, packed.row_range(1 + count, values.rows));
  return packed;
}

Curves unpack(ConstView packed) {
  Index next = 1;
  // Reads a count, and passes over that many rows.
  const auto claim = [&](Index row) {
    const double count = row < packed.rows && packed.cols > 0 ? packed[row][0] : 0;
    require(count >= 1 && count <= packed.rows - next, "X does not hold packed recordings");
    next += static_cast<Index>(count);
    return static_cast<Index>(count);
  };
  std::vector<AnyRows> parts(claim(0));
  for (Index row = 1; AnyRows& part : parts) {
    const double* first = packed[next];
    part = {first, claim(row++), packed.cols, packed.stride, 1};
  }
  return Curves(std::move(parts));
}

}  // namespace swarmfit
