// The dual active-set method of Goldfarb and Idnani (1983), for the identity as the Hessian: take
// in the most violated inequality, and let go of any whose multiplier falls to 0 on the way.
#include "swarm/projection.hpp"

#include <cmath>
#include <vector>

#include "swarm/vectors.hpp"

namespace swarmfit {
namespace {

// The inequalities that hold with equality, and a QR factorisation of their normals.
class ActiveSet {
 public:
  explicit ActiveSet(ConstView normals)
      : normals_(normals),
        dim_(normals.cols),
        basis_(dim_ + 1, dim_),
        shares_(dim_ + 1, dim_ + 1) {}

  Index size() const { return std::ssize(members_); }
  Index operator[](Index k) const { return members_[k]; }

  // The part of a normal that no member has. It stays valid until the set changes.
  const double* remainder_of(Index candidate) {
    double *remainder = basis_[size()], *shares = shares_[size()];
    std::copy_n(normals_[candidate], dim_, remainder);
    std::fill_n(shares, size(), 0);
    // A second pass restores the digits that the first cancels.
    for (Index pass = 0; pass < 2 * size(); ++pass) {
      const Index k = pass % size();
      const double share = dot(basis_[k], remainder, dim_);
      add_scaled(remainder, -share, basis_[k], dim_);
      shares[k] += share;
    }
    return remainder;
  }

  // The rest of that normal, as a multiple of each member's.
  std::vector<double> multiples() const {
    std::vector<double> multiples(shares_[size()], shares_[size()] + size());
    for (Index k = size() - 1; k >= 0; --k) {
      multiples[k] /= shares_[k][k];
      add_scaled(multiples.data(), -multiples[k], shares_[k], k);
    }
    return multiples;
  }

  // Follows remainder_of(candidate).
  void add(Index candidate) {
    double* remainder = basis_[size()];
    const double length = shares_[size()][size()] = std::sqrt(dot(remainder, remainder, dim_));
    for (Index j = 0; j < dim_; ++j) remainder[j] /= length;
    members_.push_back(candidate);
  }

  void drop(Index position) {
    const std::vector<Index> later(members_.begin() + position + 1, members_.end());
    members_.resize(position);
    for (const Index member : later) {
      remainder_of(member);
      add(member);
    }
  }

  // Puts the point back on the members' planes, from which rounding has moved it.
  void settle(std::span<const double> limits, double* point) const {
    std::vector<double> moves(size());
    for (Index k = 0; k < size(); ++k) {
      const double excess = dot(normals_[members_[k]], point, dim_) - limits[members_[k]];
      moves[k] = (excess - dot(shares_[k], moves.data(), k)) / shares_[k][k];
    }
    for (Index k = 0; k < size(); ++k) add_scaled(point, -moves[k], basis_[k], dim_);
  }

 private:
  const ConstView normals_;
  const Index dim_;
  std::vector<Index> members_;
  const Matrix basis_, shares_;  // A member's normal is its row of shares times the basis.
};

// -1 if all are met, to rounding.
Index most_violated(ConstView normals, std::span<const double> limits, const double* point) {
  double largest = 1e-12 * std::sqrt(dot(point, point, normals.cols));
  Index worst = -1;
  for (Index i = 0; i < normals.rows; ++i) {
    const double excess = dot(normals[i], point, normals.cols) - limits[i];
    if (excess > largest) largest = excess, worst = i;
  }
  return worst;
}

}  // namespace

bool project(ConstView normals, std::span<const double> limits, std::span<double> point,
             std::span<double> multipliers) {
  const Index dim = normals.cols;
  ActiveSet active(normals);
  std::ranges::fill(multipliers, 0);
  Index entering = -1;
  for (Index steps = 0; steps < 10 * (dim + normals.rows); ++steps) {
    if (entering < 0) entering = most_violated(normals, limits, point.data());
    if (entering < 0) return true;

    const double* remainder = active.remainder_of(entering);
    const double room = dot(remainder, remainder, dim);
    const double excess = dot(normals[entering], point.data(), dim) - limits[entering];
    double step = room > 1e-22 && active.size() < dim ? excess / room : INFINITY;
    const std::vector<double> multiples = active.multiples();
    Index leaving = -1;
    for (Index k = 0; k < active.size(); ++k) {
      const double until_zero = multiples[k] > 1e-12 ? multipliers[active[k]] / multiples[k] : NAN;
      if (until_zero < step) step = until_zero, leaving = k;
    }
    if (!(step < INFINITY)) return false;

    add_scaled(point.data(), -step, remainder, dim);
    for (Index k = 0; k < active.size(); ++k) multipliers[active[k]] -= step * multiples[k];
    multipliers[entering] += step;
    if (leaving >= 0) {
      multipliers[active[leaving]] = 0;
      active.drop(leaving);
    } else {
      active.add(std::exchange(entering, -1));
      active.settle(limits, point.data());
    }
  }
  return false;
}

}  // namespace swarmfit
