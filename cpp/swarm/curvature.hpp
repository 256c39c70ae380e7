#pragma once

#include <memory>
#include <span>
#include <vector>

#include "swarm/archive.hpp"

namespace swarmfit {

// What BFGS knows of the inverse Hessian, and the directions along which it takes differences:
// as many as there are variables. Slopes are per unit of those directions.
class Curvature {
 public:
  // Some neighbouring components of a vector whose others are 0.
  struct Direction {
    Index first;
    std::span<const double> components;
  };

  // It starts as the identity. Above some hundreds of variables, its memory is limited.
  static std::unique_ptr<Curvature> make(Index dim);
  virtual ~Curvature() = default;

  virtual Direction direction(Index k) const = 0;
  virtual void rescale(Index k, double factor) = 0;
  // Leaves each variable that is `on_wall` to one direction, which moves nothing else. Returns
  // whether the directions changed, so that earlier slopes no longer compare.
  virtual bool isolate(const std::vector<char>& on_wall) = 0;

  // The quasi-Newton move, as a multiple of each direction. A `held` direction gets none.
  virtual void solve(std::span<const double> slopes, const std::vector<char>& held,
                     std::span<double> move) const = 0;
  // Learns that the slopes changed by `change` over `move`, and restates the new `slopes` if the
  // directions turn.
  virtual void update(std::span<const double> move, std::span<const double> change,
                      std::span<double> slopes) = 0;

  virtual void exchange(Archive& archive) = 0;
};

}  // namespace swarmfit
