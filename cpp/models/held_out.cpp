#include "models/held_out.hpp"

#include "base/call.hpp"
#include "linalg/cholesky.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

void copy_upper(ConstView source, MatrixView target) {
  for (Index i = 0; i < source.rows; ++i) {
    std::copy(source[i] + i, source[i] + source.cols, target[i] + i);
  }
}

// Throughout, a row's right-hand columns hold minus its prediction from the rows eliminated so
// far. Its targets are added only when it is eliminated itself.
class Recursion {
 public:
  Recursion(ConstView targets, MatrixView predictions, double least_pivot)
      : targets_(targets), predictions_(predictions), least_pivot_(least_pivot) {}

  void solve(MatrixView system, std::span<const Index> starts) const {
    const Index folds = std::ssize(starts) - 1, half = folds / 2;
    const Index first = starts[0], middle = starts[half];
    const Index head = middle - first, tail = system.rows - head;
    if (system.rows > 256) checkpoint();
    const MatrixView cross = system.block(0, head, head, tail);
    const MatrixView tail_system = system.block(head, head, tail, system.cols - head);

    if (half == 1) {
      Matrix training = make_system(tail, targets_.cols);
      copy_upper(tail_system, training);
      predict(cross, right_of(system).row_range(0, head), fit(training, middle), first);
    } else {
      Matrix swapped = make_system(system.rows, targets_.cols);
      copy_upper(tail_system.col_range(0, tail), swapped);
      transpose(cross, swapped.block(0, tail, tail, head));
      copy_upper(system.block(0, 0, head, head), swapped.block(tail, tail, head, head));
      copy(right_of(tail_system), right_of(swapped));
      copy(right_of(system).row_range(0, head), right_of(swapped).row_range(tail, head));
      solve(train_on(swapped, middle, tail), starts.first(half + 1));
    }

    if (folds == 2) {
      const Matrix tail_cross = transposed(cross);
      // The head's right-hand sides move next to its block, over the cross block.
      for (Index i = 0; i < head; ++i) {
        std::copy(system[i] + system.rows, system[i] + system.cols, system[i] + head);
      }
      predict(tail_cross, right_of(tail_system),
              fit(system.block(0, 0, head, head + targets_.cols), first), middle);
    } else {
      solve(train_on(system, first, head), starts.subspan(half));
    }
  }

 private:
  static MatrixView right_of(MatrixView system) {
    return system.col_range(system.rows, system.cols - system.rows);
  }

  // Eliminates the leading `count` rows, which are the data's rows from `first` on.
  MatrixView train_on(MatrixView system, Index first, Index count) const {
    for (Index i = 0; i < count; ++i) {
      for (Index c = 0; c < targets_.cols; ++c) right_of(system)[i][c] += targets_[first + i][c];
    }
    eliminate(system, count, least_pivot_);
    return system.block(count, count, system.rows - count, system.cols - count);
  }

  Matrix fit(MatrixView system, Index first) const {
    train_on(system, first, system.rows);
    return back_substitute(system);
  }

  void predict(ConstView cross, ConstView right, ConstView coefficients, Index first) const {
    const MatrixView out = predictions_.row_range(first, cross.rows);
    simd::product().dot_rows(out, cross, coefficients);
    for (Index i = 0; i < out.rows; ++i) {
      for (Index c = 0; c < out.cols; ++c) out[i][c] -= right[i][c];
    }
  }

  ConstView targets_;
  MatrixView predictions_;
  double least_pivot_;
};

}  // namespace

Matrix held_out_predictions(MatrixView system, ConstView targets, std::span<const Index> starts,
                            double least_pivot) {
  Matrix predictions(targets.rows, targets.cols);
  fill(system.col_range(system.rows, targets.cols), 0);
  Recursion(targets, predictions, least_pivot).solve(system, starts);
  return predictions;
}

}  // namespace swarmfit
