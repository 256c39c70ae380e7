// Kernel functions. Each is a cheap function of a "base" that no setting changes: the squared
// distance for RBF and the dot product for the others. A search computes the base once.
#pragma once

#include "steps/step.hpp"

namespace swarmfit {

class Kernel {
 public:
  // Reads kernel, gamma, gamma_factor, degree and coef0.
  explicit Kernel(const Settings& settings);

  bool learns_gamma() const { return kind_ != Kind::linear && rule_ != Rule::given; }
  // The gamma to use with these training rows.
  double gamma(ConstView x) const;
  double gamma(const Split& split) const;
  double given_gamma() const { return gamma_; }

  // Writes the upper triangle of the base between the rows of x.
  void upper_base(ConstView x, MatrixView out) const;
  // The whole base between the rows of a table, cached.
  SharedMatrix base(const Table& table) const;
  // Kernel values from base values; `out` may be `base`.
  void evaluate(double gamma, const double* base, Index count, double* out) const;
  // Kernel values between two sets of a table's rows. With `upper`, only that triangle.
  void gather(double gamma, ConstView base, std::span<const Index> rows,
              std::span<const Index> cols, bool upper, MatrixView out) const;

  // Stores the rows that expand() compares against.
  void store_support(Matrix support, double gamma, State& state) const;
  // out = kernel(x, support) * coefficients', in memory that does not grow with the support.
  void expand(const State& state, ConstView coefficients, ConstView x, MatrixView out) const;

 private:
  enum class Kind { rbf, linear, poly };
  enum class Rule { scale, median, given };

  Kind kind_;
  Rule rule_ = Rule::given;
  double gamma_;
  Index degree_;
  double coef0_;
};

}  // namespace swarmfit
