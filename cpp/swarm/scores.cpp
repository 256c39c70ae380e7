#include "swarm/scores.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace swarmfit {
namespace {

// The 64 binades from here up hold every violation, less the last five bits of its mantissa.
constexpr double kLeastInfeasible = 0x1p960;
constexpr double kMostFeasible = 0x1p959;

double excess(const Outputs& outputs, const double* row, Index constraint) {
  const double value = row[outputs.objectives + constraint];
  if (std::isnan(value)) return INFINITY;
  return constraint < outputs.inequalities ? std::max(value, 0.0) : std::abs(value);
}

}  // namespace

double Outputs::largest_violation(const double* row) const {
  double largest = 0;
  for (Index k = 0; k < constraints(); ++k) largest = std::max(largest, excess(*this, row, k));
  return largest;
}

double Outputs::violation(const double* row) const {
  if (largest_violation(row) <= tolerance) return 0;
  double sum = 0;
  for (Index k = 0; k < constraints(); ++k) sum += excess(*this, row, k);
  return sum;
}

double key_of(double value, double violation) {
  if (value == INFINITY || violation == INFINITY) return INFINITY;
  if (violation == 0) return std::min(value, kMostFeasible);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(kLeastInfeasible) +
                               (std::bit_cast<std::uint64_t>(violation) >> 5));
}

double value_in(double key) { return key < kLeastInfeasible ? key : INFINITY; }

}  // namespace swarmfit
