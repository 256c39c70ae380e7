#pragma once

#include "steps/any_rows.hpp"

namespace swarmfit {

// A Step whose output is linear: ((x - center) * directions') * loadings + offsets.
class ProjectingStep : public Step {
 public:
  void apply(const State&, ConstView x, MatrixView out) const override;
  bool apply_as_stored(const State&, const AnyRows& x, MatrixView out) const override;

 protected:
  struct Projection {
    const double* center;
    ConstView directions;
    // Either of these may be absent.
    ConstView loadings = {};
    const double* offsets = nullptr;
  };

  virtual Projection projection(const State&, Index width, Index outputs) const = 0;
};

}  // namespace swarmfit
