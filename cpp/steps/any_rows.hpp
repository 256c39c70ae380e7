// Steps on tables as users hold them, converted a few rows at a time while those are in cache.
#pragma once

#include <variant>

#include "steps/step.hpp"

namespace swarmfit {

// A borrowed table. The steps count elements, and may be negative or zero.
struct AnyRows {
  std::variant<const double*, const float*> data;
  Index rows, cols, row_step, col_step;

  // The same shape, starting this many elements on.
  AnyRows moved(Index elements) const {
    AnyRows result = *this;
    std::visit([&](auto& start) { start += elements; }, result.data);
    return result;
  }
  bool in_place() const;
  void convert(Index first, MatrixView out) const;
  // Some of the rows: in place if their form allows, or else converted into `space`, which grows
  // as needed.
  ConstView view(Index first, Index count, Matrix& space) const;
};

// Checks x and fits the step to it.
State fit_step(const Step& step, const AnyRows& x, const Targets& targets);
Matrix apply_step(const Step& step, const State& state, const AnyRows& x);
// Both, with one conversion and one check.
std::pair<State, Matrix> fit_and_apply_step(const Step& step, const AnyRows& x,
                                            const Targets& targets);

}  // namespace swarmfit
