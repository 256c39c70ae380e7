#pragma once

#include "simd/functions.hpp"
#include "swarm/row_objective.hpp"

namespace swarmfit {

// A classic function with its optimum moved, and its axes turned about that optimum if asked.
// Instance 0 leaves the optimum in its textbook place. Several threads may evaluate at once.
class TestFunction final : public RowObjective {
 public:
  TestFunction(const std::string& name, Index dim, std::uint64_t instance, bool rotated);

  Index dim() const override { return optimum_.cols; }
  void evaluate_rows(Rows rows, std::span<double> values) override;

  double half_width() const { return formula_.half_width; }
  Space space() const { return Space(dim(), {Dimension::plain, -half_width(), half_width()}); }
  ConstView optimum() const { return optimum_; }
  // Empty, or the matrix R in f((x - optimum) R + the textbook optimum).
  ConstView rotation() const { return rotation_; }

 private:
  void apply_formula(Rows rows, double* values) const;
  void apply_rotated(Rows rows, double* values) const;

  const simd::Formula& formula_;
  Matrix optimum_;
  Matrix shift_;
  Matrix weights_;
  Matrix rotation_;
};

}  // namespace swarmfit
