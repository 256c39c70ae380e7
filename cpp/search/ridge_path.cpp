// With H = inverse(K + I / C) = S'S, the residuals of the rows g in a fit
// without them are inverse(H[g, g]) (H T)[g] (An, Liu and Venkatesh, 2007).
#include "search/ridge_path.hpp"

#include <cmath>
#include <map>

#include "base/call.hpp"
#include "base/error.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "linalg/tridiagonal.hpp"
#include "simd/cholesky.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

using Group = std::vector<Index>;
using Groups = std::vector<Group>;

Groups rows_by_group(const Targets& targets, Index rows) {
  std::map<Index, std::vector<Index>> found;
  for (Index i = 0; i < rows; ++i)
    found[targets.groups.empty() ? i : targets.groups[i]].push_back(i);
  Groups groups;
  for (auto& entry : found) groups.push_back(std::move(entry.second));
  return groups;
}

Tridiagonal reduced_kernel(ConstView distances, double gamma) {
  const Index n = distances.rows;
  Matrix kernel = Tridiagonal::room(n);
  for (Index i = 0; i < n; ++i) simd::rows().decay(distances[i] + i, n - i, gamma, kernel[i] + i);
  return Tridiagonal(std::move(kernel));
}

// The residuals of a fit with one C, a column a side. They are lost where the ridge is.
struct Residuals {
  double c;
  ShiftedFactor factor;
  // (S T)'
  Matrix solved_sides;
  Matrix values;
  bool lost = false;
};

// Whole groups, with about as many rows as let their columns of S stay in cache for every C.
class Band {
 public:
  static std::vector<std::span<const Group>> divide(std::span<const Group> groups) {
    constexpr Index kRows = 24;
    std::vector<std::span<const Group>> bands;
    while (!groups.empty()) {
      std::size_t count = 0;
      for (Index rows = 0; rows < kRows && count < groups.size();)
        rows += std::ssize(groups[count++]);
      bands.push_back(groups.first(count));
      groups = groups.subspan(count);
    }
    return bands;
  }

  Band(std::span<const Group> groups, ConstView basis) : groups_(groups) {
    std::vector<Index> rows;
    for (const Group& group : groups) rows.insert(rows.end(), group.begin(), group.end());
    turned_ = take_columns(basis, rows);
    solved_ = Matrix(turned_.rows, turned_.cols);
  }

  void write(const Residuals& residuals) const {
    const Matrix diagonal = residuals.factor.forward_solve(turned_, solved_);
    const Matrix pulls(residuals.solved_sides.rows, solved_.cols);
    simd::product().multiply({pulls, residuals.solved_sides, solved_});
    for (Index first = 0; const Group& group : groups_) {
      const Index size = std::ssize(group);
      const MatrixView own = pulls.col_range(first, size);
      if (size > 1) divide_by_block(solved_.col_range(first, size), own);
      const double scale = size > 1 ? 1 : 1 / diagonal.data[first];
      for (Index i = 0; i < size; ++i) {
        for (Index k = 0; k < own.rows; ++k) residuals.values[group[i]][k] = scale * own[k][i];
      }
      first += size;
    }
  }

 private:
  // sides = sides * inverse(solved' * solved)
  static void divide_by_block(ConstView solved, MatrixView sides) {
    constexpr Index kDepth = 96;
    const Index size = solved.cols;
    const Matrix system = make_system(size, sides.rows);
    const Matrix strips(kDepth, round_up(size, simd::kStripMultiple));
    fill(system, 0);
    for (Index top = 0; top < solved.rows; top += kDepth) {
      const Index depth = std::min(kDepth, solved.rows - top);
      simd::cholesky().pack(solved.row_range(top, depth), strips.data);
      add_panel_square(system.col_range(0, size), strips.data, depth, 1);
    }
    transpose(sides, system.col_range(size, sides.rows));
    eliminate(system, size, 0);
    copy(back_substitute(system), sides);
  }

  std::span<const Group> groups_;
  Matrix turned_, solved_;
};

// Each row's residuals in a fit without its group, for those of `cs` that can be solved.
std::vector<Residuals> held_out_residuals(const Tridiagonal& kernel, ConstView sides,
                                          const Groups& groups, std::span<const double> cs) {
  const Matrix basis = kernel.basis(), turned(sides.rows, sides.cols),
               solved(sides.rows, sides.cols);
  dot_rows(turned, basis, transposed(sides));
  std::vector<Residuals> all;
  for (const double c : cs) {
    // The kernel's trace is the number of rows.
    if (1 / c < 1e-15 * sides.rows) continue;
    try {
      ShiftedFactor factor(kernel.diagonals(), 1 / c);
      factor.forward_solve(turned, solved);
      all.push_back({c, std::move(factor), transposed(solved), Matrix(sides.rows, sides.cols)});
    } catch (const NumericalFailure&) {
    }
  }
  for (const auto own : Band::divide(groups)) {
    const Band band(own, basis);
    for (Residuals& each : all) {
      checkpoint();
      try {
        band.write(each);
      } catch (const NumericalFailure&) {
        each.lost = true;
      }
    }
  }
  std::erase_if(all, [](const Residuals& each) { return each.lost; });
  return all;
}

BestRidge judge_classes(double c, Matrix residuals, const Targets& targets) {
  double loss = 0;
  for (Index i = 0; i < residuals.rows; ++i) {
    double* row = residuals[i];
    loss += simd::rows().squares_about(row, residuals.cols, 0) / 4;
    for (Index k = 0; k < residuals.cols; ++k) row[k] = (k == targets.labels[i]) - row[k] / 2;
    loss += argmax(row, residuals.cols) != targets.labels[i];
  }
  return {c, loss / residuals.rows, std::move(residuals)};
}

// The targets sum to 0. The last column of `residuals` is that of a constant 1, which carries the
// shift of their mean when a group leaves.
BestRidge judge_numbers(double c, ConstView residuals, ConstView centred, const Groups& groups,
                        const Targets& targets) {
  const Index n = residuals.rows, count = residuals.cols - 1;
  BestRidge result{c, 0, Matrix(n, count)};
  for (const std::vector<Index>& group : groups) {
    for (Index k = 0; k < count; ++k) {
      double shift = 0;
      for (const Index i : group) shift += centred[i][k] / (n - std::ssize(group));
      for (const Index i : group) {
        const double residual = residuals[i][k] + shift * residuals[i][count];
        result.outputs[i][k] = targets.numbers[i][k] - residual;
        result.loss += residual * residual / (n * count);
      }
    }
  }
  return result;
}

Matrix centred_beside_ones(ConstView numbers) {
  Matrix sides = Matrix::filled(numbers.rows, numbers.cols + 1, 1);
  subtract_from_rows(numbers, column_means(numbers).data, sides.col_range(0, numbers.cols));
  return sides;
}

}  // namespace

BestRidge best_ridge(ConstView distances, double gamma, const Targets& targets,
                     std::span<const double> cs) {
  require(distances.rows == distances.cols, "the distances must be square");
  const bool classifies = !targets.labels.empty();
  targets.require_rows(distances.rows, classifies);
  const Groups groups = rows_by_group(targets, distances.rows);
  require(groups.size() > 1, "cannot cross-validate 1 group");

  const Matrix sides = classifies ? targets.indicators(-1) : centred_beside_ones(targets.numbers);
  BestRidge best;
  for (Residuals& each : held_out_residuals(reduced_kernel(distances, gamma), sides, groups, cs)) {
    BestRidge tried = classifies ? judge_classes(each.c, std::move(each.values), targets)
                                 : judge_numbers(each.c, each.values, sides, groups, targets);
    if (best.c == 0 || tried.loss < best.loss) best = std::move(tried);
  }
  if (best.c == 0) throw NumericalFailure("no C gives a kernel that can be solved");
  return best;
}

}  // namespace swarmfit
