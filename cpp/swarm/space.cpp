#include "swarm/space.hpp"

#include <algorithm>
#include <cmath>

#include "base/indices.hpp"

namespace swarmfit {
namespace {

// Writes 1 or `unset` for each bit. `out` may be the point.
void choose_bits(const Subset& subset, const double* point, double unset, double* out) {
  const Index size = std::count_if(point + subset.first, point + subset.end(), is_set);
  const Index allowed = std::clamp(size, subset.fewest, subset.most);
  if (allowed == size) {
    for (Index j = subset.first; j < subset.end(); ++j) out[j] = is_set(point[j]) ? 1 : unset;
    return;
  }
  std::vector<Index> bits = index_range(subset.count, subset.first);
  std::ranges::nth_element(bits, bits.begin() + allowed, {},
                           [&](Index j) { return std::pair(-point[j], j); });
  for (Index k = 0; k < subset.count; ++k) out[bits[k]] = k < allowed ? 1 : unset;
}

void choose_all_bits(const Space& space, const double* point, double unset, double* out) {
  for (Index j = 0; j < std::ssize(space); j += std::max<Index>(space[j].subset.count, 1)) {
    if (space[j].is_bit()) choose_bits(space[j].subset, point, unset, out);
  }
}

// Infinite from 2^53.
double binomial(Index n, Index k) {
  unsigned __int128 ways = 1;
  for (Index i = 0; i < std::min(k, n - k); ++i) {
    ways = ways * (n - i) / (i + 1);
    if (ways >> 53) return INFINITY;
  }
  return ways;
}

double count_subsets(const Subset& subset) {
  double count = 0;
  for (Index size = subset.fewest; size <= subset.most; ++size)
    count += binomial(subset.count, size);
  return count;
}

// Smaller subsets come first.
void subset_at(const Subset& subset, double number, double* point) {
  Index size = subset.fewest;
  for (; number >= binomial(subset.count, size); ++size) number -= binomial(subset.count, size);
  for (Index j = subset.first; j < subset.end(); ++j) {
    const double with_it = size > 0 ? binomial(subset.end() - j - 1, size - 1) : 0;
    point[j] = number < with_it ? 1 : -1;
    if (is_set(point[j])) {
      --size;
    } else {
      number -= with_it;
    }
  }
}

}  // namespace

double Dimension::count() const { return std::floor((hi - lo) / step) + 1; }

double Dimension::position(double coordinate) const {
  const double values = count();
  return std::min(std::floor((coordinate + 1) / 2 * values), values - 1);
}

double Dimension::decode(double coordinate) const {
  if (kind == plain) return coordinate;
  if (kind == discrete) return lo + step * position(coordinate);
  const double share = (coordinate + 1) / 2;
  if (share <= 0) return lo;
  if (share >= 1) return hi;
  const double value = kind == real ? lo + share * (hi - lo)
                                    : std::exp(std::lerp(std::log(lo), std::log(hi), share));
  return std::clamp(value, lo, hi);
}

double Dimension::encode(double value) const {
  if (kind == plain) return value;
  if (kind == discrete) return 2 * ((value - lo) / step + 0.5) / count() - 1;
  const auto scale = [&](double x) { return kind == real ? x : std::log(x); };
  const double range = scale(hi) - scale(lo);
  return range > 0 ? 2 * (scale(value) - scale(lo)) / range - 1 : 0;
}

std::vector<Index> free_variables(const Space& space) {
  std::vector<Index> positions;
  for (Index j = 0; j < std::ssize(space); ++j) {
    if (!space[j].is_fixed()) positions.push_back(j);
  }
  return positions;
}

std::vector<Index> real_variables(const Space& space) {
  std::vector<Index> positions = free_variables(space);
  std::erase_if(positions, [&](Index j) { return !space[j].is_free_real(); });
  return positions;
}

bool has_subset(const Space& space) { return std::ranges::any_of(space, &Dimension::is_bit); }

void limit_subsets(const Space& space, const double* point, double* decoded) {
  choose_all_bits(space, point, 0, decoded);
}

void snap_subsets(const Space& space, double* point) { choose_all_bits(space, point, -1, point); }

double count_points(const Space& space) {
  double points = 1;
  for (Index j = 0; j < std::ssize(space); j += std::max<Index>(space[j].subset.count, 1)) {
    points *= space[j].is_bit() ? count_subsets(space[j].subset) : space[j].count();
  }
  return points;
}

void point_at(const Space& space, Index number, double* point) {
  for (Index j = std::ssize(space) - 1; j >= 0; j -= std::max<Index>(space[j].subset.count, 1)) {
    const Dimension& each = space[j];
    const Index count = each.is_bit() ? count_subsets(each.subset) : each.count();
    if (each.is_bit()) {
      subset_at(each.subset, number % count, point);
    } else {
      point[j] = each.encode(each.lo + each.step * (number % count));
    }
    number /= count;
  }
}

}  // namespace swarmfit
