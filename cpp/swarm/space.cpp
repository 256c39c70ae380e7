#include "swarm/space.hpp"

#include <algorithm>
#include <cmath>

namespace swarmfit {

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

}  // namespace swarmfit
