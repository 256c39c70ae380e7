#include "steps/any_rows.hpp"

#include "base/pool.hpp"
#include "simd/gather.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// In a table stored by columns, this many rows use whole cache lines.
constexpr Index kBand = 32;
constexpr Index kLine = kCacheLine / sizeof(double);

Index rows_at_once(const AnyRows& x, Index batch) {
  return x.row_step == 1 && x.cols > kLine ? round_up(std::max(kBand, batch), kLine) : batch;
}

Index task_rows(Index width, Index piece) {
  return round_up(ceil_div(rows_per_task(width), 4), piece);
}

ConstView checked(const AnyRows& x, Index first, Index count, Matrix& space) {
  require(x.rows > 0 && x.cols > 0, "X is empty: its shape is ", x.rows, " x ", x.cols);
  if (x.in_place()) {
    require_finite(x.view(first, count, space), "X", first);
    return x.view(first, count, space);
  }
  if (space.rows < count) space = Matrix(count, x.cols);
  parallel_ranges(count, task_rows(x.cols, kBand), [&](Index top, Index height) {
    x.convert(first + top, space.row_range(top, height));
    require_finite(space.row_range(top, height), "X", first + top);
  });
  return space.row_range(0, count);
}

}  // namespace

bool AnyRows::in_place() const {
  // Rows further apart than padding leaves them are brought together.
  const Index slack = cols < simd::kNarrowRow ? 0 : kLine;
  return std::holds_alternative<const double*>(data) && col_step == 1 && row_step >= cols &&
         row_step <= cols + slack;
}

void AnyRows::convert(Index first, MatrixView out) const {
  const auto* doubles = std::get_if<const double*>(&data);
  const Index offset = first * row_step;
  doubles ? simd::gather().doubles(*doubles + offset, row_step, col_step, out)
          : simd::gather().floats(std::get<const float*>(data) + offset, row_step, col_step, out);
}

ConstView AnyRows::view(Index first, Index count, Matrix& space) const {
  if (in_place()) return {std::get<const double*>(data) + first * row_step, count, cols, row_step};
  if (space.rows < count) {
    space = cols < simd::kNarrowRow ? Matrix(count, cols) : Matrix::padded(count, cols);
  }
  convert(first, space.row_range(0, count));
  return space.row_range(0, count);
}

State fit_step(const Step& step, const AnyRows& x, const Targets& targets) {
  const Index piece = step.learns() || !x.cols ? x.rows : rows_at_once(x, step.batch_rows(x.cols));
  Matrix space;
  ConstView rows = checked(x, 0, std::min(piece, x.rows), space);
  for (Index first = piece; first < x.rows; first += piece) {
    rows = checked(x, first, std::min(piece, x.rows - first), space);
  }
  return step.fit(rows, targets);
}

Matrix apply_step(const Step& step, const State& state, const AnyRows& x) {
  require(x.cols > 0, "X has no columns");
  Matrix out(x.rows, step.output_width(state, x.cols));
  if (step.apply_as_stored(state, x, out)) return out;
  const Index batch = step.batch_rows(x.cols), piece = rows_at_once(x, batch);
  // A step that asks for few numbers at a time is too quick to give each batch a task.
  const Index task = step.learns() ? piece : task_rows(x.cols, piece);
  parallel_ranges(x.rows, task, [&](Index first, Index count) {
    Matrix space;
    for (Index start = first; start < first + count; start += piece) {
      const ConstView rows = x.view(start, std::min(piece, first + count - start), space);
      for (Index top = 0; top < rows.rows; top += batch) {
        // Checked a batch at a time, so that the step finds the rows in cache.
        const ConstView part = rows.row_range(top, std::min(batch, rows.rows - top));
        step.check_rows(part, start + top);
        step.apply(state, part, out.row_range(start + top, part.rows));
      }
    }
  });
  return out;
}

Matrix apply_step(const Step& step, const State& state, ConstView x) {
  return apply_step(step, state, AnyRows{x.data, x.rows, x.cols, x.stride, 1});
}

std::pair<State, Matrix> fit_and_apply_step(const Step& step, const AnyRows& x,
                                            const Targets& targets) {
  Matrix space;
  const ConstView rows = checked(x, 0, x.rows, space);
  State state = step.fit(rows, targets);
  Matrix out = space.data && step.works_in_place()
                   ? std::move(space)
                   : Matrix(x.rows, step.output_width(state, x.cols));
  parallel_ranges(x.rows, step.batch_rows(x.cols), [&](Index first, Index count) {
    step.apply(state, rows.row_range(first, count), out.row_range(first, count));
  });
  return {std::move(state), std::move(out)};
}

}  // namespace swarmfit
