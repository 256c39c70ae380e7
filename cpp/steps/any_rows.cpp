#include "steps/any_rows.hpp"

#include "base/pool.hpp"
#include "simd/gather.hpp"

namespace swarmfit {
namespace {

// In a table stored by columns, this many rows use whole cache lines.
constexpr Index kBand = 32;
// Rows further apart than padding leaves them are brought together.
constexpr Index kSlack = kCacheLine / sizeof(double);

Index rows_at_once(const AnyRows& x, Index batch) {
  return x.row_step == 1 ? round_up(kBand, batch) : batch;
}

}  // namespace

ConstView AnyRows::view(Index first, Index count, Matrix& space) const {
  const auto* doubles = std::get_if<const double*>(&data);
  if (doubles && col_step == 1 && row_step >= cols && row_step <= cols + kSlack) {
    return {*doubles + first * row_step, count, cols, row_step};
  }
  space = Matrix(count, cols);
  parallel_ranges(count, std::max(kBand, rows_per_task(cols) / 4), [&](Index top, Index height) {
    const Index offset = (first + top) * row_step;
    const MatrixView out = space.row_range(top, height);
    doubles ? simd::gather().doubles(*doubles + offset, row_step, col_step, out)
            : simd::gather().floats(std::get<const float*>(data) + offset, row_step, col_step, out);
  });
  return space;
}

State fit_step(const Step& step, const AnyRows& x, const Targets& targets) {
  require(x.rows > 0 && x.cols > 0, "X is empty: its shape is ", x.rows, " x ", x.cols);
  const Index piece = step.learns() ? x.rows : rows_at_once(x, step.batch_rows(x.cols));
  Matrix space;
  ConstView rows;
  for (Index first = 0; first < x.rows; first += piece) {
    rows = x.view(first, std::min(piece, x.rows - first), space);
    require_finite(rows, "X", first);
  }
  return step.fit(rows, targets);
}

Matrix apply_step(const Step& step, const State& state, const AnyRows& x) {
  require(x.cols > 0, "X has no columns");
  Matrix out(x.rows, step.output_width(state, x.cols));
  const Index batch = step.batch_rows(x.cols);
  parallel_ranges(x.rows, rows_at_once(x, batch), [&](Index first, Index count) {
    Matrix space;
    const ConstView rows = x.view(first, count, space);
    for (Index top = 0; top < count; top += batch) {
      // Checked a batch at a time, so that the step finds the rows in cache.
      const ConstView part = rows.row_range(top, std::min(batch, count - top));
      step.check_rows(part, first + top);
      step.apply(state, part, out.row_range(first + top, part.rows));
    }
  });
  return out;
}

Matrix apply_step(const Step& step, const State& state, ConstView x) {
  return apply_step(step, state, AnyRows{x.data, x.rows, x.cols, x.stride, 1});
}

}  // namespace swarmfit
