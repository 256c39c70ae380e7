// Kernel functions. Each is a cheap function of a "base" that no setting changes: the squared
// distance for RBF and the dot product for the others. A search computes the base once.
#pragma once

#include "steps/step.hpp"

namespace swarmfit {

// Weighted sums of kernel values: a row of coefficients a sum, and a column a support row. With
// `starts`, each group of support rows gets sums of its own, side by side.
struct Expansion {
  ConstView coefficients;
  std::span<const Index> starts = {};

  // Adds the terms of the support rows from `first` on, whose kernel values are given.
  void add(ConstView values, Index first, MatrixView out) const;
};

class Kernel {
 public:
  // To a model with a bias, the linear kernel and minus half the squared distance are the same,
  // and the distance loses no digits far from the origin.
  enum class Origin { fixed, free };

  // Reads kernel, gamma, gamma_factor, degree and coef0.
  explicit Kernel(const Settings& settings, Origin origin = Origin::fixed);

  bool is_linear() const { return kind_ == Kind::linear; }
  bool uses_distances() const { return uses_distances_; }
  bool learns_gamma() const { return kind_ != Kind::linear && rule_ != Rule::given; }
  // The gamma to use with these training rows. Only the rule "scale" heeds weights.
  double gamma(ConstView x, std::span<const double> weights = {}) const;
  double gamma(const Split& split, std::span<const double> weights = {}) const;
  double given_gamma() const { return gamma_; }

  // Writes the upper triangle of the base between the rows that store_support() stored.
  void upper_base(const State& state, MatrixView out) const;
  // The whole base; a table's is cached.
  Matrix base(ConstView x) const;
  SharedMatrix base(const Table& table) const;
  // Kernel values from base values; `out` may be `base`.
  void evaluate(double gamma, const double* base, Index count, double* out) const;
  // The upper triangle of the kernel among some rows of a base.
  void gather_upper(double gamma, ConstView base, std::span<const Index> rows,
                    MatrixView out) const;

  // Stores the rows that expand() compares against.
  void store_support(Matrix support, double gamma, State& state) const;
  // Calls use(values, first) with the kernel between x and each run of the support's rows.
  void for_each_tile(const State& state, ConstView x,
                     const std::function<void(ConstView, Index)>& use) const;
  // The expansion's sums for each row of x, in memory that does not grow with the support.
  void expand(const State& state, const Expansion& expansion, ConstView x, MatrixView out) const;
  // The same where the support and the queries are rows of a base.
  void expand(double gamma, ConstView base, std::span<const Index> support,
              const Expansion& expansion, std::span<const Index> queries, MatrixView out) const;

 private:
  enum class Kind { rbf, linear, poly };
  enum class Rule { scale, median, given };

  Kind kind_;
  bool uses_distances_;
  Rule rule_ = Rule::given;
  double gamma_;
  Index degree_;
  double coef0_;
};

}  // namespace swarmfit
