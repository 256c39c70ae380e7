// With H = inverse(K + I / C) = S'S, the residuals of the rows g in a fit
// without them are inverse(H[g, g]) (H T)[g] (An, Liu and Venkatesh, 2007).
#include "search/ridge_path.hpp"

#include <atomic>
#include <cmath>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/products.hpp"
#include "linalg/ridge_fold.hpp"
#include "linalg/statistics.hpp"
#include "linalg/tridiagonal.hpp"
#include "simd/cholesky.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "steps/table.hpp"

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

Tridiagonal tridiagonal_form(const RbfKernel& kernel) {
  const Index n = kernel.distances.rows;
  Matrix values = Tridiagonal::room(n);
  for (Index i = 0; i < n; ++i)
    simd::rows().decay(kernel.distances[i] + i, n - i, kernel.gamma, values[i] + i);
  return Tridiagonal(std::move(values));
}

// Each row's residuals in a fit without its group, with one C: a column a side.
struct Residuals {
  double c;
  Matrix values;
  // Whether the ridge was lost in rounding.
  bool lost = false;

  template <class Work>
  void unless_lost(const Work& work) {
    checkpoint();
    try {
      work();
    } catch (const NumericalFailure&) {
      std::atomic_ref<bool>{lost}.store(true);
    }
  }
};

std::vector<Residuals> room_for_residuals(ConstView sides, std::span<const double> cs) {
  std::vector<Residuals> all;
  for (const double c : cs) {
    // The kernel's trace is the number of rows.
    if (1 / c >= 1e-15 * sides.rows) all.push_back({c, Matrix(sides.rows, sides.cols)});
  }
  return all;
}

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

  // `solved_sides` is S T.
  void write(const ShiftedFactor& factor, ConstView solved_sides, MatrixView residuals) const {
    const Matrix diagonal = factor.forward_solve(turned_, solved_);
    const Matrix pulls(solved_sides.cols, solved_.cols);
    simd::product().multiply({pulls, solved_sides, solved_, true});
    for (Index first = 0; const Group& group : groups_) {
      const Index size = std::ssize(group);
      const MatrixView own = pulls.col_range(first, size);
      if (size > 1) divide_by_block(solved_.col_range(first, size), own);
      const double scale = size > 1 ? 1 : 1 / diagonal.data[first];
      for (Index i = 0; i < size; ++i) {
        for (Index k = 0; k < own.rows; ++k) residuals[group[i]][k] = scale * own[k][i];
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

std::vector<Residuals> from_whole_kernel(const Tridiagonal& kernel, ConstView sides,
                                         const Groups& groups, std::span<const double> cs) {
  const Matrix basis = kernel.basis(), turned(sides.rows, sides.cols);
  dot_rows(turned, basis, transposed(sides));
  std::vector<Residuals> all = room_for_residuals(sides, cs);
  std::vector<std::optional<ShiftedFactor>> factors(all.size());
  std::vector<Matrix> solved(all.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    solved[k] = Matrix(sides.rows, sides.cols);
    all[k].unless_lost([&] {
      factors[k].emplace(kernel.diagonals(), 1 / all[k].c).forward_solve(turned, solved[k]);
    });
  }
  const auto bands = Band::divide(groups);
  parallel_for(std::ssize(bands), [&](Index b) {
    const Band band(bands[b], basis);
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (factors[k])
        all[k].unless_lost([&] { band.write(*factors[k], solved[k], all[k].values); });
    }
  });
  return all;
}

// The same from a decomposition for each group, of the kernel among the other rows.
std::vector<Residuals> from_each_fold(const RbfKernel& kernel, ConstView sides,
                                      const Groups& groups, std::span<const double> cs) {
  const auto kernel_row = [&](Index row, std::span<const Index> others, double* out) {
    gather_columns(kernel.distances.row_range(row, 1), others,
                   MatrixView(out, 1, std::ssize(others)));
    simd::rows().decay(out, std::ssize(others), kernel.gamma, out);
  };
  std::vector<Residuals> all = room_for_residuals(sides, cs);
  parallel_for(std::ssize(groups), [&](Index g) {
    const Group& test = groups[g];
    Group train;
    std::ranges::set_difference(index_range(sides.rows), test, std::back_inserter(train));
    const Matrix turned = turn_fold(kernel_row, train, test, take_rows(sides, train),
                                    std::vector<double>(train.size(), 1));
    for (Residuals& each : all) {
      each.unless_lost([&] {
        const Matrix outputs = predict_turned_fold(turned, sides.cols, each.c);
        for (Index i = 0; i < outputs.rows; ++i)
          simd::rows().add_scaled(sides[test[i]], outputs[i], sides.cols, -1, each.values[test[i]]);
      });
    }
  });
  return all;
}

// A large group's block of H is dear, and is needed anew for each C. Both costs are in Cholesky
// factorisations of all the rows.
bool folds_are_cheaper(const Groups& groups, Index rows, Index c_count) {
  double of_folds = 0, of_whole = 12;
  for (const Group& group : groups) {
    const double share = static_cast<double>(group.size()) / rows, rest = 1 - share;
    of_folds += rest * rest * (6 * rest + 8 * share);
    of_whole += c_count * share * share * (3 + share);
  }
  return of_folds < of_whole;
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

BestRidge best_among(std::vector<Residuals> all, ConstView sides, const Groups& groups,
                     const Targets& targets) {
  std::erase_if(all, [](const Residuals& each) { return each.lost; });
  if (all.empty()) throw NumericalFailure("no C gives a kernel that can be solved");
  std::vector<BestRidge> tried;
  for (Residuals& each : all) {
    tried.push_back(targets.labels.empty()
                        ? judge_numbers(each.c, each.values, sides, groups, targets)
                        : judge_classes(each.c, std::move(each.values), targets));
  }
  return std::move(*std::ranges::min_element(tried, {}, &BestRidge::loss));
}

}  // namespace

std::vector<BestRidge> best_ridges(std::span<const RbfKernel> kernels, const Targets& targets,
                                   std::span<const double> cs) {
  const bool classifies = !targets.labels.empty();
  for (const auto& [distances, gamma] : kernels) {
    require(distances.rows == distances.cols, "the distances must be square");
    targets.require_rows(distances.rows, classifies);
  }
  const Matrix sides = classifies ? targets.indicators(-1) : centred_beside_ones(targets.numbers);
  const Groups groups = rows_by_group(targets, sides.rows);
  require(groups.size() > 1, "cannot cross-validate 1 group");

  const bool by_folds = folds_are_cheaper(groups, sides.rows, std::ssize(cs));

  // Each thread takes whole kernels. Those left over share the threads, but for their reduction.
  const Index count = std::ssize(kernels), left_over = count % available_threads();
  std::vector<std::optional<Tridiagonal>> forms(count);
  std::vector<BestRidge> found(count);
  const auto finish = [&](Index i) {
    found[i] = best_among(by_folds ? from_each_fold(kernels[i], sides, groups, cs)
                                   : from_whole_kernel(*forms[i], sides, groups, cs),
                          sides, groups, targets);
    forms[i].reset();
  };
  parallel_for(count, [&](Index i) {
    if (!by_folds) forms[i] = tridiagonal_form(kernels[i]);
    if (i >= left_over) finish(i);
  });
  for (Index i = 0; i < left_over; ++i) finish(i);
  return found;
}

}  // namespace swarmfit
