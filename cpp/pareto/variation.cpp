#include "pareto/variation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "swarm/subset.hpp"

namespace swarmfit {
namespace {

// The distribution index of both crossover and mutation is 20, as in Deb and others (2002).
constexpr float kExponent = 1.0f / (20 + 1);
constexpr double kShortestJump = 1e-3;
constexpr double kAnotherDiscreteStep = 0.4;

// u^(1 / 21) for a uniform u in (0, 1], from the top 24 bits. Away from 0 the curve is so gentle
// that straight lines through a table do, at a third of the cost.
double near_one(std::uint64_t bits) {
  constexpr int kCells = 256, kSteepCells = 4;
  static const auto table = [] {
    std::array<float, kCells + 1> values;
    for (int i = 0; i <= kCells; ++i) values[i] = std::pow(float(i) / kCells, kExponent);
    return values;
  }();
  const int cell = bits >> 56;
  if (cell < kSteepCells) return std::pow(((bits >> 40) + 1) * 0x1p-24f, kExponent);
  return table[cell] + (table[cell + 1] - table[cell]) * int(bits >> 40 & 0xFFFF) * 0x1p-16f;
}

}  // namespace

Variation::Variation(const Space& space, Random& random)
    : space_(space), random_(random), has_subset_(has_subset(space)) {
  for (const Dimension& dimension : space) {
    lo_.push_back(dimension.search_lo());
    hi_.push_back(dimension.search_hi());
  }
  free_ = free_variables(space);
  if (free_.empty()) free_.push_back(0);
  per_gap_ = 1 / std::log1p(-std::min(0.5, 1.0 / free_.size()));
}

inline double Variation::settled(Index j, double coordinate) const {
  const Dimension& dimension = space_[j];
  const double lo = lo_[j], hi = hi_[j], raised = coordinate > lo ? coordinate : lo;
  const double inside = raised < hi ? raised : hi;
  if (dimension.kind != Dimension::discrete) return inside;
  if (dimension.is_bit()) return is_set(inside) ? 1 : -1;
  return (2 * dimension.position(inside) + 1) / dimension.count() - 1;
}

void Variation::shift(double* point, Index j, double share) {
  const Dimension& dimension = space_[j];
  if (dimension.is_bit()) return flip_bit(space_, j, point, random_);
  const double from = settled(j, point[j]);
  double step = share * (dimension.search_hi() - dimension.search_lo());
  if (dimension.kind == Dimension::discrete) {
    step = std::copysign(std::max(std::abs(step), 2 / dimension.count()), step);
  }
  point[j] = settled(j, from + step);
  if (point[j] == from) point[j] = settled(j, from - step);
}

void Variation::draw(double* point, double share_on) {
  for (Index j = 0; j < std::ssize(space_); ++j) {
    const Dimension& dimension = space_[j];
    point[j] = settled(j, dimension.is_bit()
                              ? (random_.uniform() < share_on ? 1 : -1)
                              : random_.uniform(dimension.search_lo(), dimension.search_hi()));
  }
  resize_subsets(point);
}

void Variation::resize_subsets(double* point) {
  if (!has_subset_) return;
  // The highest coordinates are kept, and ties would favour the first items.
  for (Index j = 0; j < std::ssize(space_); ++j) {
    if (space_[j].is_bit()) point[j] *= random_.uniform(0.5, 1);
  }
  snap_subsets(space_, point);
}

void Variation::cross(double* first, double* second) {
  for (Index start = 0; start < std::ssize(space_); start += 64) {
    const Index unused = std::max<Index>(0, start + 64 - std::ssize(space_));
    for (std::uint64_t chosen = random_.bits() >> unused; chosen; chosen &= chosen - 1) {
      const Index j = start + std::countr_zero(chosen);
      const std::uint64_t bits = random_.bits();
      // The children lie inside or outside their parents, and either way round.
      const double inside = near_one(bits), spreads[] = {inside, -inside, 1 / inside, -1 / inside};
      const double half = (second[j] - first[j]) / 2, middle = first[j] + half;
      first[j] = settled(j, middle - spreads[bits & 3] * half);
      second[j] = settled(j, middle + spreads[bits & 3] * half);
    }
  }
  resize_subsets(first);
  resize_subsets(second);
}

void Variation::mutate(double* point) {
  // The gaps between mutated variables are geometric, which saves a draw for each of the others.
  const auto gap = [&] { return Index(std::log(float(1 - random_.uniform())) * per_gap_); };
  for (Index i = gap(); i < std::ssize(free_); i += 1 + gap()) {
    const std::uint64_t bits = random_.bits();
    shift(point, free_[i], (1 - near_one(bits)) * (bits & 1 ? 1 : -1));
  }
}

void Variation::jump(double* point) {
  Index j;
  do {
    j = any_free();
    const Index kind = random_.below(3);
    const double share = kind == 0   ? random_.uniform()
                         : kind == 1 ? 1 - near_one(random_.bits())
                                     : std::pow(kShortestJump, random_.uniform());
    shift(point, j, random_.below(2) ? share : -share);
  } while (space_[j].kind == Dimension::discrete && random_.uniform() < kAnotherDiscreteStep);
}

void Variation::add_difference(double* point, const double* base, const double* plus,
                               const double* minus, double scale, double chance) {
  const Index certain = any_free();
  for (const Index j : free_) {
    if (j == certain || random_.uniform() < chance) {
      point[j] = settled(j, base[j] + scale * (plus[j] - minus[j]));
    }
  }
  resize_subsets(point);
}

}  // namespace swarmfit
