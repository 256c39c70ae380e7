// Element-wise work with a parameter a column, at full vectors however narrow the rows are.
#pragma once

#include "simd/rows.hpp"
#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

// Narrow rows that lie end to end, seen as fewer rows of whole vectors. Other rows give none.
struct Widened {
  static constexpr Index kJoined = 8, kMost = kJoined * kNarrowRow;
  Index rows, cols;

  SWARMFIT_INLINE Widened(ConstView x, ConstView out)
      : rows(x.cols < kNarrowRow && x.rows >= 4 * kJoined && x.stride == x.cols &&
                     out.stride == x.cols
                 ? x.rows / kJoined
                 : 0),
        cols(kJoined * x.cols) {}

  template <class T>
  SWARMFIT_INLINE View<T> of(View<T> x) const {
    return {x.data, rows, cols};
  }
  template <class T>
  SWARMFIT_INLINE View<T> rest(View<T> x) const {
    return x.row_range(rows * kJoined, x.rows - rows * kJoined);
  }
};

// A row of parameters, repeated along a widened row.
struct Repeated {
  alignas(64) double values[Widened::kMost];

  SWARMFIT_INLINE Repeated(const double* row, Widened wide) {
    const Index cols = wide.cols / Widened::kJoined;
    for (Index j = 0; j < cols; ++j) {
      for (Index k = 0; k < Widened::kJoined; ++k) values[k * cols + j] = row[j];
    }
  }
  SWARMFIT_INLINE const double* row() const { return values; }
};

// out[i][j] = formula(x[i][j], parameters[j]...), on vectors. `out` may be x.
template <class Formula, class... Parameters>
SWARMFIT_INLINE void map_rows(ConstView x, MatrixView out, const Formula& formula,
                              Parameters... parameters) {
  const auto map = [&](ConstView from, MatrixView to, auto... columns) SWARMFIT_INLINE_LAMBDA {
    for (Index i = 0; i < from.rows; ++i) {
      for_each_vector<double>(from.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
        // Ones in the idle lanes keep a division quiet.
        lanes.store(to[i] + j,
                    formula(lanes.load(from[i] + j), lanes.keep(lanes.load(columns + j), 1.0)...));
      });
    }
  };
  const Widened wide(x, out);
  if (wide.rows) map(wide.of(x), wide.of(out), Repeated(parameters, wide).row()...);
  map(wide.rest(x), wide.rest(out), parameters...);
}

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
